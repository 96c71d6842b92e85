# Make the secrets once, then start:
#
#   (umask 077; for name in TAGTIDE_API_KEY POSTGRES_PASSWORD REDIS_PASSWORD; do
#     echo "$name=$(openssl rand -hex 32)"; done > .env)
#   docker compose up --build --detach --scale worker=2
#
# Any other TAGTIDE_ setting may go in .env too.
name: tagtide

x-tagtide: &tagtide
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: .env, required: false}]
  environment: &connections
    TAGTIDE_DATABASE_URL: postgresql://tagtide:${POSTGRES_PASSWORD:?see the top of docker-compose.yml}@postgres/tagtide
    TAGTIDE_BROKER_URL: redis://:${REDIS_PASSWORD:?see the top of docker-compose.yml}@redis/0
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  api:
    <<: *tagtide
    command: [api, --host, 0.0.0.0]
    environment:
      <<: *connections
      TAGTIDE_API_KEY: ${TAGTIDE_API_KEY:?see the top of docker-compose.yml}
    ports: ["${TAGTIDE_PUBLISH:-127.0.0.1:8000}:8000"]
    # Not /readyz: without Redis the API still takes jobs and serves results.
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *tagtide
    command: [worker]
    healthcheck:
      test: [CMD, tagtide, check-worker]
      interval: 30s
      timeout: 10s
      start_period: 60s

  migrate:
    <<: *tagtide
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: tagtide
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see the top of docker-compose.yml}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tagtide]
      interval: 5s
      start_period: 30s

  # It holds only wake-ups, which the workers send again, so it keeps nothing on disk.
  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see the top of docker-compose.yml}
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  postgres:
