# The finrag command, as docker-compose.yml runs it for `annotate --watch`.
FROM python:3.12.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/finrag \
    && /opt/finrag/bin/pip install --no-cache-dir --constraint /source/requirements.lock /source

FROM python:3.12.11-slim-bookworm
COPY --from=build /opt/finrag /opt/finrag
RUN useradd --uid 10001 --home-dir /data --create-home finrag
ENV PATH=/opt/finrag/bin:$PATH FINRAG_HOME=/data PYTHONUNBUFFERED=1
USER finrag
WORKDIR /data
ENTRYPOINT ["finrag"]
CMD ["--help"]
