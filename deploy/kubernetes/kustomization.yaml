apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [service.yaml]
images:
  # The image that you built from the Containerfile.
  - {name: regmetrics, newName: registry.school.example/regmetrics, newTag: "1"}
