package aws

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"maps"
	"net/http"
)

type protocol int

const (
	ec2Query protocol = iota
	awsQuery
	awsJSON
	restXML
)

// service is one API: how requests name it, what it can do, and its words for the common errors.
type service struct {
	name string
	// signingName and version tell the services apart; only query protocols send a version.
	signingName, version string
	protocol             protocol
	actions              actions

	invalid, missing, unknown, denied, throttled, internal string
}

var services = []*service{
	{
		name: "ec2", signingName: "ec2", version: "2016-11-15", protocol: ec2Query,
		actions: join(transitGatewayActions, transitAttachmentActions, peeringActions, prefixListActions,
			addressActions, dhcpOptionsActions, imageActions, instanceActions, instanceTypeActions,
			interfaceActions, internetGatewayActions, launchTemplateActions, natGatewayActions, networkACLActions, routeTableActions, securityGroupActions,
			subnetActions, tagActions, volumeActions, vpcActions, zoneActions,
			hostActions, ipamActions, placementGroupActions, publicPoolActions, reservationActions, routeActions,
			subnetBlockActions, vpcBlockActions, vpcEndpointActions, endpointServiceActions, flowLogActions, vpcGatewayActions),
		invalid: "InvalidParameterValue", missing: "MissingParameter", unknown: "UnknownParameter",
		denied: "UnauthorizedOperation", throttled: "RequestLimitExceeded", internal: "InternalError",
	},
	queryService("elb", "elasticloadbalancing", "2012-06-01", classicActions),
	queryService("elbv2", "elasticloadbalancing", "2015-12-01",
		join(loadBalancerActions, targetGroupActions, listenerActions, balancerTagActions)),
	parameterService, s3Service,
	queryService("autoscaling", "autoscaling", "2011-01-01", join(scalingGroupActions, scalingMemberActions, scalingHookActions, refreshActions)),
	queryService("sts", "sts", "2011-06-15", stsActions),
	{
		name: "secretsmanager", signingName: "secretsmanager", protocol: awsJSON, actions: secretActions,
		invalid: "InvalidParameterException", missing: "InvalidParameterException", unknown: "ValidationException",
		denied: "AccessDeniedException", throttled: "ThrottlingException", internal: "InternalServiceError",
	},
}

func queryService(name, signingName, version string, table actions) *service {
	return &service{
		name: name, signingName: signingName, version: version, protocol: awsQuery, actions: table,
		invalid: "ValidationError", missing: "ValidationError", unknown: "ValidationError",
		denied: "AccessDenied", throttled: "ThrottlingException", internal: "InternalFailure",
	}
}

type actions map[string]action

type action struct {
	write bool
	run   func(*call) (reply, error)
}

func join(tables ...actions) actions {
	joined := actions{}
	for _, table := range tables {
		maps.Copy(joined, table)
	}
	return joined
}

// read makes an action that accepts exactly the parameters that In has fields for.
func read[In any](handle func(*call, In) (reply, error)) action {
	return action{run: func(c *call) (reply, error) {
		var input In
		if err := c.decode(&input); err != nil {
			return nil, err
		}
		return handle(c, input)
	}}
}

// write is read for an action that changes something. When handle fails, what it added is taken
// back, but its other changes are not: it must check first and change last.
func write[In any](handle func(*call, In) (reply, error)) action {
	return action{write: true, run: read(handle).run}
}

func (c *call) decode(input any) error {
	if c.service.protocol != awsJSON {
		return decodeQuery(c, input)
	}
	decoder := json.NewDecoder(bytes.NewReader(c.body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(input)
	return check(err == nil, c.service.unknown, "The sandbox cannot accept the request: %v", err)
}

type response struct {
	status      int
	contentType string
	body        []byte
}

func (s *service) success(action, requestID string, result reply) response {
	switch s.protocol {
	case restXML:
		return s.s3Success(result)
	case awsJSON:
		return s.encode(http.StatusOK, "", result)
	case awsQuery:
		result = reply{action + "Result": result, "ResponseMetadata": reply{"RequestId": requestID}}
	case ec2Query:
		stamped := reply{"requestId": requestID}
		maps.Copy(stamped, result)
		result = stamped
	}
	return s.encode(http.StatusOK, action+"Response", result)
}

func (s *service) failure(requestID string, e *apiError) response {
	detail := reply{"Code": e.code, "Message": e.message}
	switch s.protocol {
	case restXML:
		return s.encode(e.status, "Error", detail)
	case awsJSON:
		return s.encode(e.status, "", reply{"__type": e.code, "Message": e.message})
	case awsQuery:
		return s.encode(e.status, "ErrorResponse", reply{"Error": detail, "RequestId": requestID})
	default:
		return s.encode(e.status, "Response", reply{"Errors": reply{"Error": detail}, "RequestID": requestID})
	}
}

func (s *service) encode(status int, root string, document reply) response {
	var body bytes.Buffer
	var err error
	contentType := "text/xml;charset=UTF-8"
	if s.protocol == awsJSON {
		contentType = "application/x-amz-json-1.1"
		err = json.NewEncoder(&body).Encode(document)
	} else {
		err = xml.NewEncoder(&body).EncodeElement(document, element(root))
	}
	if err != nil {
		return response{http.StatusInternalServerError, "text/plain", []byte(err.Error())}
	}
	return response{status, contentType, body.Bytes()}
}
