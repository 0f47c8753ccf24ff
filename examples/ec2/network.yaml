# A network in us-east-1 that is joined by references alone. See docs/ec2.md.
#
#   capstan up --sandbox -f examples/ec2/network.yaml --exit-when-ready
#
# Order does not matter: here each object comes before those that it needs.

# These two groups name each other. A group lets out only what its egressRules list.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: SecurityGroup
metadata:
  name: app
spec:
  vpcRef: {from: {name: main}}
  name: app
  description: Reaches the database
  egressRules:
    - ipProtocol: tcp
      fromPort: 5432
      toPort: 5432
      userIDGroupPairs:
        - groupRef: {from: {name: database}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: SecurityGroup
metadata:
  name: database
spec:
  vpcRef: {from: {name: main}}
  name: database
  description: Admits the app
  ingressRules:
    - ipProtocol: tcp
      fromPort: 5432
      toPort: 5432
      userIDGroupPairs:
        - groupRef: {from: {name: app}}
---
# Keeps the private subnet's S3 traffic off the NAT gateway.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPCEndpoint
metadata:
  name: s3
spec:
  vpcRef: {from: {name: main}}
  serviceName: com.amazonaws.us-east-1.s3
  routeTableRefs:
    - from: {name: private}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: private
spec:
  vpcRef: {from: {name: main}}
  availabilityZone: us-east-1a
  cidrBlock: 10.20.1.0/24
  routeTableRefs:
    - from: {name: private}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: private
spec:
  vpcRef: {from: {name: main}}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      natGatewayRef: {from: {name: main}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: NATGateway
metadata:
  name: main
spec:
  subnetRef: {from: {name: public}}
  allocationRef: {from: {name: nat}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: ElasticIPAddress
metadata:
  name: nat
spec: {}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: public
spec:
  vpcRef: {from: {name: main}}
  availabilityZone: us-east-1a
  cidrBlock: 10.20.0.0/24
  mapPublicIPOnLaunch: true
  routeTableRefs:
    - from: {name: public}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: public
spec:
  vpcRef: {from: {name: main}}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      gatewayRef: {from: {name: main}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: InternetGateway
metadata:
  name: main
spec:
  vpcRef: {from: {name: main}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPC
metadata:
  name: main
spec:
  cidrBlocks: [10.20.0.0/16]
  enableDNSHostnames: true
  tags:
    - {key: Name, value: main}
