---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: capa-controller-manager
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: capa-manager-rolebinding
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: capa-manager-role
subjects:
- kind: ServiceAccount
  name: capa-controller-manager
  namespace: capa-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capa-leader-elect-role
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capa-identity-secret-role
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
rules:
# A static identity becomes an owner of its Secret.
- apiGroups: [""]
  resources: [secrets]
  verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: capa-leader-elect-rolebinding
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: capa-leader-elect-role
subjects:
- kind: ServiceAccount
  name: capa-controller-manager
  namespace: capa-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: capa-identity-secret-rolebinding
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: capa-identity-secret-role
subjects:
- kind: ServiceAccount
  name: capa-controller-manager
  namespace: capa-system
