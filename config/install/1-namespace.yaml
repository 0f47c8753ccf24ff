---
apiVersion: v1
kind: Namespace
metadata:
  name: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
