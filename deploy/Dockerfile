# From the checkout's root:
#   docker build -f deploy/Dockerfile --target scheduler -t reprise-scheduler:0.1.0 .
# The other targets are api and worker.
FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    for service in scheduler api worker; do deploy/archive/assemble /built/$service $service || exit; done

FROM eclipse-temurin:25-jre AS service
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin reprise
# Spring reads config/application.yml from here, and the launcher adds the jars in ext.
WORKDIR /app
ENV JAVA_OPTS=-XX:MaxRAMPercentage=65

FROM service AS api
COPY --from=build /built/api .
RUN bin/reprise prepare api
# A number, so that Kubernetes can check runAsNonRoot.
USER 10001:10001
EXPOSE 8080
ENTRYPOINT ["/app/bin/reprise", "api"]

FROM service AS scheduler
COPY --from=build /built/scheduler .
RUN bin/reprise prepare scheduler
USER 10001:10001
EXPOSE 8081
ENTRYPOINT ["/app/bin/reprise", "scheduler"]

FROM service AS worker
COPY --from=build /built/worker .
RUN bin/reprise prepare worker
USER 10001:10001
EXPOSE 8082
ENTRYPOINT ["/app/bin/reprise", "worker"]
