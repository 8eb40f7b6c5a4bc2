apiVersion: apps/v1
kind: Deployment
metadata:
  name: chasqui-web
  labels: &labels
    app.kubernetes.io/name: chasqui
    app.kubernetes.io/component: web
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      # The pause below, then a drain of 35 s at most.
      terminationGracePeriodSeconds: 60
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
        - name: web
          image: chasqui
          args: [web]
          envFrom:
            - configMapRef: { name: chasqui }
            - secretRef: { name: chasqui }
          env:
            - { name: PORT, value: "3000" }
          ports:
            - { name: http, containerPort: 3000 }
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
          # Not /readyz: while the database is away, publishers should get Chasqui's 503 and Retry-After.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          # Keeps serving until the Service and the ingress have stopped sending requests here.
          lifecycle:
            preStop:
              exec: { command: [sleep, "15"] }
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { memory: 1536Mi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: chasqui-web
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: chasqui
      app.kubernetes.io/component: web
---
apiVersion: v1
kind: Service
metadata:
  name: chasqui
  labels: &labels
    app.kubernetes.io/name: chasqui
    app.kubernetes.io/component: web
spec:
  selector: *labels
  ports:
    - { name: http, port: 80, targetPort: http }
