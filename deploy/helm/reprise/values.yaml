image:
  # Required. The images are PREFIX-scheduler, PREFIX-api and PREFIX-worker, from deploy/Dockerfile.
  prefix: ""
  # By default, the chart's appVersion.
  tag: ""
  pullSecrets: []

extraJars:
  # An image that has `cp`, and holds jars for every service's class path, such as MSK's IAM login.
  image: ""
  # The jars' folder in that image.
  path: /jars

topicPrefix: reprise

kafka:
  # Required.
  bootstrapServers: ""
  # Client properties, such as security.protocol and sasl.mechanism.
  properties: {}
  # A Secret whose key `jaas-config` holds sasl.jaas.config.
  secret: ""

postgres:
  # Required: a JDBC URL, and a Secret with the keys `username` and `password`.
  url: ""
  secret: ""

# Each service takes the keys that the scheduler shows.
scheduler:
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}
  # The service's application.yml. It goes into a ConfigMap, so write a secret as ${NAME} and set
  # NAME in `env`.
  config: {}
  env: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  serviceAccountName: ""
  terminationGracePeriodSeconds: 45

api:
  replicas: 2
  # A Secret whose key `token` is the admin token. Required unless `config` sets up other access.
  secret: ""
  # In place of postgres.secret, for a role with fewer rights.
  postgresSecret: ""
  resources:
    requests: {cpu: 250m, memory: 768Mi}
    limits: {memory: 768Mi}
  config: {}
  terminationGracePeriodSeconds: 45

worker:
  # Turn it on with handlers in `config`. Leave it off where your own applications are the workers.
  enabled: false
  # In place of kafka.secret, for a principal with fewer rights.
  kafkaSecret: ""
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 768Mi}
    limits: {memory: 768Mi}
  config: {}
  # Keep it above reprise.worker.drain-timeout.
  terminationGracePeriodSeconds: 45

ingress:
  # Setting a host makes an Ingress for REST and the console, which needs the TLS Secret.
  host: ""
  tlsSecret: ""
  className: ""
  annotations: {}

monitoring:
  # A PodMonitor and a PrometheusRule, for the Prometheus Operator.
  operator: false
  # Labels by which your Prometheus selects those two.
  labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboards: false
