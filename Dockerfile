FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/tagtide
WORKDIR /source
COPY requirements.txt .
RUN /opt/tagtide/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/tagtide/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/tagtide /opt/tagtide
# Numba fails at import unless it has somewhere to write.
ENV PATH=/opt/tagtide/bin:$PATH \
    TAGTIDE_DATA_DIR=/var/lib/tagtide \
    NUMBA_CACHE_DIR=/var/cache/tagtide/numba \
    MPLCONFIGDIR=/var/cache/tagtide/matplotlib
RUN useradd --system --uid 10001 tagtide \
    && install --directory --owner tagtide /var/lib/tagtide /var/cache/tagtide
USER 10001
RUN tagtide compile
VOLUME /var/lib/tagtide
EXPOSE 8000
ENTRYPOINT ["tagtide"]
CMD ["serve", "--host", "0.0.0.0"]
