# Start:  docker compose -f docker/compose.yaml up -d
# Token:  docker compose -f docker/compose.yaml exec splitpin cat /data/tokens
name: splitpin
services:
  splitpin:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: splitpin
    ports:
      - "7745:7745"
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 60s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
volumes:
  data:
