# See docs/hosting.md. Put FUNCARENA_URL, FUNCARENA_SECRET_KEY and POSTGRES_PASSWORD in a file named .env.
name: funcarena

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  # A worker that is told to stop finishes its jobs first. Keep this above FUNCARENA_JOB_SECONDS.
  stop_grace_period: 61m
  user: funcarena
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  env_file: [{path: .env, required: false}]
  environment:
    FUNCARENA_HOME: /data
    FUNCARENA_LOG_FORMAT: json
    FUNCARENA_URL: ${FUNCARENA_URL:?set the site's public address}
    FUNCARENA_SECRET_KEY: ${FUNCARENA_SECRET_KEY:?set a long random text}
    DATABASE_URL: postgres://funcarena:${POSTGRES_PASSWORD:?set a random text of letters and digits}@postgres:5432/funcarena
    REDIS_URL: redis://redis:6379/0
  # The web service migrates the database, so the others wait for it.
  depends_on:
    web: {condition: service_healthy}

x-check: &check
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  web:
    <<: *app
    command: [funcarena, serve, --host, 0.0.0.0, --port, "8000"]
    # Only the proxy that ends TLS should reach this port.
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, funcarena, health, web, --port, "8000"]

  scoring:
    <<: *app
    command: [funcarena, worker, --queue, scoring, --no-sweep]
    healthcheck:
      <<: *check
      test: [CMD, funcarena, health, scoring]

  general:
    <<: *app
    command: [funcarena, worker, --queue, general, --no-sweep]
    healthcheck:
      <<: *check
      test: [CMD, funcarena, health, general]

  sweep:
    <<: *app
    command: [funcarena, sweep]
    healthcheck:
      <<: *check
      test: [CMD, funcarena, health, sweep]

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: funcarena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, funcarena]

  # It only wakes workers, so it keeps nothing and needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, ping]

volumes:
  data:
  database:
