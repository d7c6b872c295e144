{{- range $component := list "scheduler" "api" "worker" }}
{{- if or (ne $component "worker") $.Values.worker.enabled }}
{{- $service := get $.Values $component }}
{{- $name := printf "%s-%s" (include "reprise.name" $) $component }}
{{- $context := dict "root" $ "component" $component }}
{{- $config := include "reprise.config" $context }}
{{- $selector := printf "%s\napp.kubernetes.io/component: %s" (include "reprise.selector" $) $component }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "reprise.labels" $ | nindent 4 }}
data:
  application.yml: | {{- $config | nindent 4 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "reprise.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  # No pod is ready while Kafka or Postgres is down, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $selector | nindent 6 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "reprise.labels" $ | nindent 4 }}
spec:
  replicas: {{ $service.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
      annotations: {{- merge (dict "checksum/config" (sha256sum $config)) ($service.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $service.serviceAccountName | default "default" | quote }}
      automountServiceAccountToken: false
      # Service links would set variables such as REPRISE_API_PORT, which look like settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ $service.terminationGracePeriodSeconds }}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ $service.nodeSelector | default dict | toJson }}
      tolerations: {{ $service.tolerations | default list | toJson }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- with $.Values.extraJars.image }}
      initContainers:
        - name: extra-jars
          image: {{ . | quote }}
          command: [cp, -R, {{ printf "%s/." $.Values.extraJars.path | quote }}, /ext]
          resources: {{- toYaml $service.resources | nindent 12 }}
          securityContext:
            runAsUser: 10001
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: extra-jars, mountPath: /ext}
      {{- end }}
      containers:
        - name: {{ $component }}
          image: "{{ required "Set image.prefix to where you pushed the images" $.Values.image.prefix }}-{{ $component }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          ports:
            - {name: management, containerPort: 8081}
            {{- if eq $component "api" }}
            - {name: http, containerPort: 8080}
            {{- end }}
          env:
            {{- include "reprise.env" $context | nindent 12 }}
            {{- range $service.env }}
            - {{ toJson . }}
            {{- end }}
          # Liveness leaves out Kafka and Postgres: a restart would mend neither.
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if eq $component "api" }}
          # Requests keep coming until the Service has dropped the pod.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          {{- end }}
          resources: {{- toYaml $service.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /app/config, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if $.Values.extraJars.image }}
            - {name: extra-jars, mountPath: /app/ext, readOnly: true}
            {{- end }}
            {{- range $service.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ $name }}}}
        - {name: tmp, emptyDir: {}}
        {{- if $.Values.extraJars.image }}
        - {name: extra-jars, emptyDir: {}}
        {{- end }}
        {{- range $service.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
{{- end }}
