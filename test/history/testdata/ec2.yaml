{{define "ec2"}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
{{- end}}
{{define "in"}}metadata: {name: {{.Name}}, labels: {life: "{{.Life}}"}{{if .Paused}}, annotations: {cluster.x-k8s.io/paused: ""}{{end}}}
spec:
  tags: [{key: Name, value: {{.Name}}}, {key: team, value: edition-{{.Edition}}}{{if eq .Edition 1}}, {key: extra, value: passing}{{end}}]
{{- end}}
{{define "adopting"}}kind: Instance
metadata:
  name: intruder
  labels: {life: "{{.Life}}"}
  annotations:
    services.k8s.aws/adoption-policy: adopt
    services.k8s.aws/adoption-fields: {{end}}
{{- with .Base}}
{{- template "ec2"}}
kind: VPC
{{template "in" .}}
  cidrBlocks: [10.20.0.0/16]
  enableDNSHostnames: {{ne .Edition 1}}
{{- template "ec2"}}
kind: InternetGateway
{{template "in" .}}
  vpcRef: {from: {name: demo}}
{{- template "ec2"}}
kind: RouteTable
{{template "in" .}}
  vpcRef: {from: {name: demo}}
  routes: [{destinationCIDRBlock: {{if eq .Edition 2}}8.0.0.0/8{{else}}0.0.0.0/0{{end}}, gatewayRef: {from: {name: demo}}}]
{{- template "ec2"}}
kind: Subnet
{{template "in" .}}
  vpcRef: {from: {name: demo}}
  availabilityZone: us-east-1a
  cidrBlock: 10.20.0.0/24
  routeTableRefs: [{from: {name: demo}}]
{{- template "ec2"}}
kind: SecurityGroup
{{template "in" .}}
  vpcRef: {from: {name: demo}}
  name: demo
  description: demo
  ingressRules: [{ipProtocol: tcp, fromPort: 8{{.Edition}}, toPort: 90, ipRanges: [{cidrIP: 10.0.0.0/8}]}]
{{- end}}
{{- range .Machines}}
{{- template "ec2"}}
{{- if eq .Name "intruder"}}
{{template "adopting" .}}'{"instanceID": "{{$.Foreign}}"}'
{{- else if eq .Name "first"}}
kind: Instance
{{template "in" .}}
  imageID: {{$.Image}}
  instanceType: t3.micro
  subnetRef: {from: {name: demo}}
{{- else if $.Variant}}
kind: VPCEndpoint
{{template "in" .}}
  vpcRef: {from: {name: demo}}
  serviceName: com.amazonaws.us-east-1.s3
  routeTableRefs: [{from: {name: demo}}]
{{- else}}
kind: ElasticIPAddress
{{template "in" .}}
{{- template "ec2"}}
kind: NATGateway
{{template "in" .}}
  subnetRef: {from: {name: demo}}
  allocationRef: {from: {name: {{.Name}}}}
{{- end}}
{{- end}}
{{- with .Pool}}
{{- template "ec2"}}
{{- if $.Variant}}
kind: ManagedPrefixList
{{template "in" .}}
  name: {{.Name}}
  addressFamily: IPv4
  maxEntries: 5
  entries: [{cidr: 10.{{.Size}}.0.0/16}, {cidr: 10.9.0.0/16}]
{{- else}}
kind: NetworkACL
{{template "in" .}}
  vpcRef: {from: {name: demo}}
  entries: [{ruleNumber: 10{{.Size}}, protocol: "-1", ruleAction: allow, egress: false, cidrBlock: 10.0.0.0/8}]
{{- end}}
{{- end}}
