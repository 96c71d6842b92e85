"""Settings, migrations and the processes' first words."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.store.tables import metadata
from tests.harness.waiting import free_port


def test_migrations_started_at_once_build_the_tables_that_the_code_expects(deploy):
    service = deploy()
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(service.command, ["migrate"] * 3))
    assert [run.stderr for run in runs] == [""] * 3
    with service.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_process_refuses_a_schema_that_is_not_its_own(deploy):
    service = deploy()
    for command in (["api", "--port", 0], ["worker"]):
        refused = service.command(*command)
        assert (refused.returncode, "Run `tagtide migrate`" in refused.stderr) == (1, True)
    service.command("migrate")
    service.sql("UPDATE alembic_version SET version_num = '9999'")
    for command in (["serve", "--port", 0], ["migrate"]):
        refused = service.command(*command)
        assert (refused.returncode, "Upgrade this one" in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    ("settings", "hint"),
    [
        ({"database_url": "mysql://user:hunter2@localhost/x"}, "postgresql://"),
        ({"database_url": f"postgresql://user:hunter2@127.0.0.1:{free_port()}/x"}, "refused"),
        ({"broker_url": "amqp://user:hunter2@localhost"}, "redis://"),
        ({"api_key": "hunter2,"}, "TAGTIDE_API_KEY"),
        ({"retention_days": "-1"}, "TAGTIDE_RETENTION_DAYS"),
    ],
    ids=["other database", "no database", "other broker", "empty key", "negative number"],
)
def test_a_bad_setting_gets_one_line_without_secrets(embed, settings, hint):
    refused = embed(**settings).command("serve", "--port", 0)
    (line,) = refused.stderr.splitlines()
    assert (refused.returncode, hint in line, "hunter2" in line) == (1, True, False)


def test_a_port_in_use_is_named(embedded):
    assert "--port" in embedded.command("serve", "--port", embedded.port).stderr


def test_check_worker_tells_whether_one_lives(embedded, embed):
    assert embedded.command("check-worker").returncode == 0
    idle = embed()
    idle.command("migrate")
    assert idle.command("check-worker").returncode == 1
