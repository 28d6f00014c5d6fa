# What Zero to JupyterHub would install, in short, under the same names. The test adds the Secret.
apiVersion: v1
kind: ServiceAccount
metadata: {name: hub}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: hub}
rules:
  - apiGroups: [""]
    resources: [pods, events]
    verbs: [get, watch, list, create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: hub}
subjects: [{kind: ServiceAccount, name: hub}]
roleRef: {kind: Role, name: hub, apiGroup: rbac.authorization.k8s.io}
---
apiVersion: v1
kind: Pod
metadata:
  name: hub
  labels: {component: hub}
spec:
  serviceAccountName: hub
  containers:
    - name: hub
      image: localhost/hub:1
      args: [jupyterhub, --config, /config/jupyterhub_config.json]
      volumeMounts: [{name: config, mountPath: /config}]
      readinessProbe: {tcpSocket: {port: 8000}, periodSeconds: 1}
  volumes: [{name: config, secret: {secretName: hub}}]
---
apiVersion: v1
kind: Service
metadata: {name: hub}
spec:
  selector: {component: hub}
  ports: [{port: 8081}]
---
apiVersion: v1
kind: Service
metadata: {name: proxy-public}
spec:
  selector: {component: hub}
  ports: [{port: 80, targetPort: 8000}]
