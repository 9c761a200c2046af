# Two replicas and a durable Redis. Set the image to your own build, then:
#   kubectl create secret generic rpsls --from-literal=redis-password=$(openssl rand -hex 16)
#   kubectl apply -f deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rpsls
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: rpsls}
  template:
    metadata:
      labels: {app: rpsls}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      # A Service named rpsls would otherwise set RPSLS_PORT to its own address.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: rpsls}
      containers:
        - name: rpsls
          image: registry.example/rpsls:2.0.0
          ports:
            - {name: http, containerPort: 8000}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: rpsls, key: redis-password}
            - name: RPSLS_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@rpsls-redis:6379
            # Your ingress's addresses. Until they are set, all clients share its allowances.
            - name: RPSLS_TRUSTED_PROXIES
              value: ""
          # No probe asks /readyz. Redis fails for all pods at once, and most routes work without it.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Time for the pod to leave the Service before it stops listening.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 500m, memory: 384Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: rpsls
spec:
  selector: {app: rpsls}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rpsls
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: rpsls}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rpsls-redis
spec:
  serviceName: rpsls-redis
  replicas: 1
  selector:
    matchLabels: {app: rpsls-redis}
  template:
    metadata:
      labels: {app: rpsls-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.4-alpine
          command: [redis-server]
          args: [--requirepass, $(REDISCLI_AUTH), --appendonly, "yes", --appendfsync, always,
                 --maxmemory, 1gb, --maxmemory-policy, noeviction]
          ports:
            - {name: redis, containerPort: 6379}
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: rpsls, key: redis-password}
          readinessProbe:
            exec:
              command: [redis-cli, -e, ping]
            periodSeconds: 2
          livenessProbe:
            tcpSocket: {port: redis}
          resources:
            requests: {cpu: 250m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: rpsls-redis
spec:
  selector: {app: rpsls-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
