# Two replicas and a durable Redis behind nginx: docker compose -f deploy/compose.yaml up --build
name: rpsls

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    RPSLS_REDIS_URL: redis://redis:6379
    RPSLS_TRUSTED_PROXIES: 172.29.80.10
    RPSLS_API_KEYS: ${RPSLS_API_KEYS:-}
  depends_on:
    redis:
      condition: service_healthy
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 1g

services:
  # Addresses are fixed because nginx looks the replicas up only once, and they trust it by its address.
  proxy:
    image: nginx:1.28-alpine
    ports: ["8000:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    networks:
      front: {ipv4_address: 172.29.80.10}
    depends_on:
      api-1: {condition: service_healthy}
      api-2: {condition: service_healthy}
    restart: unless-stopped

  api-1:
    <<: *replica
    networks:
      front: {ipv4_address: 172.29.80.11}
      back: {}

  api-2:
    <<: *replica
    networks:
      front: {ipv4_address: 172.29.80.12}
      back: {}

  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory, 1gb, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    networks: [back]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      start_period: 60s
    restart: unless-stopped

networks:
  front:
    ipam:
      config:
        - subnet: 172.29.80.0/24
  back:
    internal: true

volumes:
  redis: {}
