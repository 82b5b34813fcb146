# Settings go in docker/.env; see docs/deployment.md.
name: cid-curator

x-app: &app
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://curator:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in docker/.env}@postgres/curator
    CELERY_BROKER_URL: redis://redis:6379/0
    PORT: ${PORT:-8000}
  volumes:
    - data:/data
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *app
  depends_on:
    site: # It migrates the database.
      condition: service_healthy
  healthcheck:
    test: [CMD, cid-curator, check_worker]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  site:
    <<: *app
    command: [serve, --host, 0.0.0.0, --no-worker, --processes, "${WEB_PROCESSES:-4}"]
    ports:
      - 127.0.0.1:${PORT:-8000}:${PORT:-8000}
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request; urllib.request.urlopen(f"http://127.0.0.1:{os.environ['PORT']}/healthz")
      interval: 10s
      timeout: 10s
      start_period: 120s

  worker:
    <<: *worker
    command: [worker]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        TORCH_INDEX: https://pypi.org/simple
    command: [worker, --queues, model]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: curator
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in docker/.env}
    command: [postgres, -c, shared_buffers=512MB, -c, max_connections=200]
    shm_size: 256mb
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=curator]
      interval: 5s
      retries: 12

  redis: # Jobs live in the database, so Redis needs no disk.
    image: redis:7-bookworm
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
