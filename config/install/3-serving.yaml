---
apiVersion: v1
kind: Service
metadata:
  name: capa-webhook-service
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
spec:
  selector:
    cluster.x-k8s.io/provider: infrastructure-aws
  ports:
  - port: 443
    targetPort: webhook-server
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: capa-selfsigned-issuer
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: capa-serving-cert
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
spec:
  dnsNames:
  - capa-webhook-service.capa-system.svc
  - capa-webhook-service.capa-system.svc.cluster.local
  issuerRef:
    kind: Issuer
    name: capa-selfsigned-issuer
  secretName: capa-webhook-service-cert
