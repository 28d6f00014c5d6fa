# The class "metrics", in the namespace of Zero to JupyterHub. See docs/kubernetes.md.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: metrics
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: metrics
spec:
  # The class folder takes one writer.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: metrics}
  template:
    metadata:
      labels:
        app: metrics
        hub.jupyter.org/network-access-hub: "true"
        hub.jupyter.org/network-access-proxy-http: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: new-class
          image: regmetrics
          command: [sh, -c]
          # Options of `regmetrics new`, such as --lang ca, go after /data/new.
          args:
            - test -d /data/class || { rm -rf /data/new && regmetrics new /data/new && mv /data/new /data/class; }
          securityContext: &unprivileged
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: &volumes
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      containers:
        - name: service
          image: regmetrics
          args: [service, /data/class, --proxy, "http://proxy-public"]
          env:
            - {name: TZ, value: UTC}
            - {name: JUPYTERHUB_SERVICE_NAME, value: metrics}
            - {name: JUPYTERHUB_CLIENT_ID, value: service-metrics}
            - {name: JUPYTERHUB_SERVICE_PREFIX, value: /services/metrics/}
            - {name: JUPYTERHUB_SERVICE_URL, value: "http://0.0.0.0:8080"}
            - {name: JUPYTERHUB_API_URL, value: "http://hub:8081/hub/api"}
            - name: JUPYTERHUB_API_TOKEN
              valueFrom:
                secretKeyRef: {name: hub, key: hub.services.metrics.apiToken}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 4Gi}
          securityContext: *unprivileged
          volumeMounts: *volumes
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: metrics}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: metrics
spec:
  selector: {app: metrics}
  ports:
    - {port: 8080, targetPort: http}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
spec:
  podSelector:
    matchLabels: {app: metrics}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: component, operator: In, values: [hub, proxy]}
      ports:
        - port: http
