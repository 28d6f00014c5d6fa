# Values for the Zero to JupyterHub chart, to use beside your own. See docs/kubernetes.md.
hub:
  services:
    metrics:
      url: http://metrics:8080
      oauth_no_confirm: true
      # With each person's own rights, and for their own server only.
      oauth_client_allowed_scopes:
        - access:servers!user
        - read:servers!user
        # To collect exams.
        - tokens!group=metrics-students
  loadRoles:
    metrics-members:
      groups: [metrics-teachers, metrics-students]
      scopes: ["access:services!service=metrics"]
    metrics-list:
      services: [metrics]
      scopes: ["read:groups!group=metrics-students"]

# Any image with the packages of the handout's requirements.txt will do.
singleuser:
  image:
    name: quay.io/jupyter/scipy-notebook
    tag: hub-5.5.0
  # So that one student cannot stop the rest.
  cpu: {guarantee: 0.1, limit: 1}
  memory: {guarantee: 512M, limit: 2G}
  storage: {capacity: 1Gi}
