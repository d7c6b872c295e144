# Reprise with everything it needs, on one machine. See docs/production.md#compose.
name: reprise

x-service: &service
  restart: unless-stopped
  read_only: true
  # Kafka's compression libraries unpack their native code into /tmp and load it from there.
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 1g
  stop_grace_period: 45s

x-kafka: &kafka
  SPRING_KAFKA_BOOTSTRAP_SERVERS: kafka:19092

x-postgres: &postgres
  SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/reprise
  SPRING_DATASOURCE_USERNAME: reprise
  SPRING_DATASOURCE_PASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env}

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,SERVICES://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,SERVICES://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,SERVICES:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: SERVICES
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: reprise
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql"]

  # The services wait for Kafka and Postgres themselves, so the order of starting does not matter.
  scheduler:
    <<: *service
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: scheduler}
    deploy: {replicas: 2}
    depends_on: [kafka, postgres]
    environment:
      <<: [*kafka, *postgres]

  api:
    <<: *service
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: api}
    depends_on: [postgres]
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *postgres
      REPRISE_API_TOKEN: ${REPRISE_API_TOKEN:?set it in .env}

  worker:
    <<: *service
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: worker}
    depends_on: [kafka]
    environment: *kafka
    volumes: ["./worker.yml:/app/config/application.yml:ro"]

  prometheus:
    image: prom/prometheus:v3.16.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:13.3.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/reprise/dashboards/overview.json
    volumes:
      - ./grafana-datasource.yml:/etc/grafana/provisioning/datasources/reprise.yml:ro
      - ./grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/reprise.yml:ro
      - ../grafana/dashboards:/etc/reprise/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  kafka:
  postgres:
  prometheus:
  grafana:
