{{with .Base}}
{{- template "ec2"}}
kind: VPC
{{template "in" .}}
  cidrBlocks: [10.20.0.0/16]
{{- template "ec2"}}
kind: Subnet
{{template "in" .}}
  vpcRef: {from: {name: demo}}
  availabilityZone: us-east-1a
  cidrBlock: 10.20.0.0/24
{{- template "ec2"}}
kind: TransitGateway
{{template "in" .}}
  description: edition-{{.Edition}}
  options: {transitGatewayCIDRBlocks: [10.20{{.Edition}}.0.0/24]}
{{- end}}
{{- range .Machines}}
{{- template "ec2"}}
{{- if eq .Name "intruder"}}
{{template "adopting" .}}'{"instanceID": "{{$.Foreign}}"}'
{{- else if eq .Name "first"}}
kind: TransitGatewayVPCAttachment
{{template "in" .}}
  transitGatewayRef: {from: {name: demo}}
  vpcRef: {from: {name: demo}}
  subnetRefs: [{from: {name: demo}}]
  options: {dnsSupport: {{if eq .Edition 1}}disable{{else}}enable{{end}}}
{{- template "ec2"}}
kind: VPCPeeringConnection
{{template "in" .}}
  vpcRef: {from: {name: demo}}
  peerVPCID: {{$.Network}}
  acceptRequest: true
{{- else}}
kind: DHCPOptions
{{template "in" .}}
  dhcpConfigurations: [{key: domain-name, values: [corp.example]}]
  vpcRefs: [{{if ne .Edition 2}}{from: {name: demo}}{{end}}]
{{- template "ec2"}}
kind: EgressOnlyInternetGateway
{{template "in" .}}
  vpcRef: {from: {name: demo}}
{{- template "ec2"}}
kind: FlowLog
{{template "in" .}}
  resourceID: {{$.Network}}
  resourceType: VPC
  trafficType: REJECT
  logGroupName: flows
  deliverLogsPermissionARN: arn:aws:iam::111122223333:role/flows
{{- end}}
{{- end}}
{{- with .Pool}}
{{- template "ec2"}}
kind: CapacityReservation
{{template "in" .}}
  instanceCount: 1{{.Size}}
  instanceType: m5.large
  instancePlatform: Linux/UNIX
  availabilityZone: us-east-1a
{{- template "ec2"}}
kind: LaunchTemplate
{{template "in" .}}
  name: {{.Name}}
  data: {instanceType: {{if eq .Size 1}}m5.large{{else}}t3.small{{end}}}
{{- template "ec2"}}
kind: VPCEndpointServiceConfiguration
{{template "in" .}}
  networkLoadBalancerARNs: ["{{$.Balancer}}"]
  acceptanceRequired: {{eq .Edition 1}}
  allowedPrincipals: ["arn:aws:iam::11112222333{{.Size}}:root"]
{{- end}}
