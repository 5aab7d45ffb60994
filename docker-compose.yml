# finrag's servers, for a team or a long-lived machine. See docs/deployment.md.
name: finrag

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 90s

services:
  postgres:
    <<: *service
    image: pgvector/pgvector:0.8.1-pg17
    environment:
      POSTGRES_USER: finrag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-finrag}
      POSTGRES_DB: finrag
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      <<: *health
      # Over TCP, because the server that sets up a new volume answers on the socket too, and then restarts.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=finrag, --dbname=finrag]

  phoenix:
    <<: *service
    image: arizephoenix/phoenix:version-20.26.1
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      PHOENIX_POSTGRES_HOST: postgres
      PHOENIX_POSTGRES_USER: finrag
      PHOENIX_POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-finrag}
      PHOENIX_POSTGRES_DB: finrag
      PHOENIX_SQL_DATABASE_SCHEMA: phoenix
      PHOENIX_TELEMETRY_ENABLED: "false"
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false"
      PHOENIX_DISABLE_AGENT_ASSISTANT: "true"
      PHOENIX_ENABLE_MCP_SERVER: "false"
      # A name without a value is passed on only if it is set, in the shell or in .env.
      PHOENIX_ENABLE_AUTH:
      PHOENIX_SECRET:
      PHOENIX_ADMIN_SECRET:
    ports:
      - 127.0.0.1:${PHOENIX_HTTP_PORT:-6006}:6006
      - 127.0.0.1:${PHOENIX_OTLP_PORT:-4317}:4317
    healthcheck:
      <<: *health
      # The image has no shell and no curl.
      test: [CMD, python3, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:6006/readyz', timeout=4)"]

  ollama:
    <<: *service
    image: ollama/ollama:0.24.0
    environment:
      OLLAMA_NO_CLOUD: "1"
    ports:
      - 127.0.0.1:${OLLAMA_PORT:-11434}:11434
    volumes:
      - ollama:/root/.ollama
    healthcheck:
      <<: *health
      test: [CMD, ollama, list]

  annotator:
    <<: *service
    build: .
    init: true
    command: [annotate, --project, "${FINRAG_PROJECT:-finrag}", --watch]
    depends_on:
      phoenix: { condition: service_healthy }
    environment:
      PHOENIX_COLLECTOR_ENDPOINT: http://phoenix:6006
      PHOENIX_API_KEY:
      FINRAG_OLLAMA_URL: http://ollama:11434
      FINRAG_JUDGE:
      FINRAG_PRIVACY:
    volumes:
      - annotator:/data
    healthcheck:
      <<: *health
      interval: 60s
      timeout: 30s
      test: [CMD, finrag, doctor, phoenix]

volumes:
  postgres:
  ollama:
  annotator:
