apiVersion: apps/v1
kind: Deployment
metadata:
  name: chasqui-worker
  labels: &labels
    app.kubernetes.io/name: chasqui
    app.kubernetes.io/component: worker
spec:
  # No `replicas`: each apply would undo the autoscaler's choice.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      # The longest timeout that a policy may have, and time to store the results. A stop ends as soon as they are stored.
      terminationGracePeriodSeconds: 330
      automountServiceAccountToken: false
      # A Service named chasqui-worker would otherwise set CHASQUI_WORKER_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: worker
          image: chasqui
          args: [worker]
          envFrom:
            - configMapRef: { name: chasqui }
            - secretRef: { name: chasqui }
          env:
            - { name: CHASQUI_WORKER_PORT, value: "3001" }
          ports:
            - { name: http, containerPort: 3001 }
          # The port opens after the migrations, which get ten minutes.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          # Asks nothing of the database, whose outage a restart would not mend.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            # 400 MB is enough unless payloads reach megabytes, when it is 1 GB.
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 1536Mi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: chasqui-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: chasqui
      app.kubernetes.io/component: worker
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: chasqui-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: chasqui-worker }
  minReplicas: 2
  # Each worker takes up to 12 database connections.
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
