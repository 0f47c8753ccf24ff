package aws

import (
	"cmp"
	"regexp"
	"strings"
)

const (
	toCloudWatch     = "cloud-watch-logs"
	defaultLogFormat = "${version} ${account-id} ${interface-id} ${srcaddr} ${dstaddr} ${srcport} ${dstport} ${protocol} " +
		"${packets} ${bytes} ${start} ${end} ${action} ${log-status}"
)

var logFormat = regexp.MustCompile(`^(\$\{[a-z0-9-]+\} ?)*$`)

// loggable gives the kind behind each resource type that a flow log can watch.
var loggable = map[string]string{
	"VPC": "vpc", "Subnet": "subnet", "NetworkInterface": "network-interface", "RegionalNatGateway": "natgateway",
	"TransitGateway": "transit-gateway", "TransitGatewayAttachment": "transit-gateway-attachment",
}

// flowLog delivers nothing. Of its destinations, only a bucket has to exist.
type flowLog struct {
	meta       `json:"_meta"`
	ResourceID string
	flowLogSettings
	// Failure is why delivery fails.
	Failure string
}

type flowLogSettings struct {
	TrafficType, LogDestinationType, LogDestination, LogGroupName string
	DeliverLogsPermissionARN, LogFormat                           string
	MaxAggregationInterval                                        int
	DestinationOptions                                            logFiles
}

type logFiles struct {
	FileFormat               string `xml:"fileFormat"`
	HiveCompatiblePartitions bool   `xml:"hiveCompatiblePartitions"`
	PerHourPartition         bool   `xml:"perHourPartition"`
}

var flowLogs = newKind[flowLog](kindInfo{name: "vpc-flow-log", prefix: "fl", notFound: "InvalidFlowLogId.NotFound"})

var flowLogActions = actions{
	"CreateFlowLogs": write(createFlowLogs),
	"DeleteFlowLogs": write(deleteFlowLogs),
	"DescribeFlowLogs": read(func(c *call, in struct {
		listing
		FlowLogID []string
	}) (reply, error) {
		return flowLogLister.describe(c, in.FlowLogID, in.listing)
	}),
}

var flowLogLister = lister[*flowLog]{flowLogs, "flowLogSet", 1000, filters[*flowLog]{
	"flow-log-id": is(idOf[*flowLog]),
	"resource-id": is((*flowLog).label),
}, (*flowLog).view}

// FailFlowLog makes a flow log report that it cannot deliver its records, for a reason such as "Access error".
// An empty reason ends that.
func (a *Account) FailFlowLog(region, id, reason string) {
	a.provide(region, func(c *call) {
		if f, ok := flowLogs.get(c, id); ok {
			f.Failure = reason
		}
	})
}

func (f *flowLog) label() string { return f.ResourceID }

func (f *flowLog) view(*call) reply {
	view := reply{
		"flowLogId": f.ID, "flowLogStatus": "ACTIVE", "deliverLogsStatus": "SUCCESS", "resourceId": f.ResourceID,
		"logDestinationType": f.LogDestinationType, "logFormat": f.LogFormat, "maxAggregationInterval": f.MaxAggregationInterval,
		"creationTime": timestamp(f.CreatedAt), "tagSet": f.Tags.set(),
	}
	if f.Failure != "" {
		view["deliverLogsStatus"], view["deliverLogsErrorMessage"] = "FAILED", f.Failure
	}
	if f.LogDestinationType == "s3" {
		view["destinationOptions"] = f.DestinationOptions
	}
	return view.optional("trafficType", f.TrafficType).optional("logDestination", f.LogDestination).
		optional("logGroupName", f.LogGroupName).optional("deliverLogsPermissionArn", f.DeliverLogsPermissionARN)
}

func (s flowLogSettings) validate(c *call, transit bool) error {
	to := cmp.Or(s.LogDestinationType, toCloudWatch)
	must := func(ok bool, message string) error { return check(ok, "InvalidParameter", "%s", message) }
	return cmp.Or(
		c.oneOf("TrafficType", s.TrafficType, "ACCEPT", "REJECT", "ALL"),
		c.oneOf("LogDestinationType", to, toCloudWatch, "s3", "kinesis-data-firehose"),
		c.oneOf("FileFormat", s.DestinationOptions.FileFormat, "plain-text", "parquet"),
		must((s.TrafficType == "") == transit, "TrafficType is required, except for transit gateway resources, which take none"),
		must((s.LogDestination == "") != (s.LogGroupName == ""), "Give either LogGroupName or LogDestination"),
		must(s.LogDestination == "" || strings.HasPrefix(s.LogDestination, "arn:"), "LogDestination must be an ARN"),
		must(to == toCloudWatch || s.LogGroupName == "", "LogGroupName is only for cloud-watch-logs"),
		must(to != toCloudWatch || s.DeliverLogsPermissionARN != "", "DeliverLogsPermissionArn is required for cloud-watch-logs"),
		must(to != "s3" || s.DeliverLogsPermissionARN == "", "DeliverLogsPermissionArn is not applicable for s3"),
		must(to == "s3" || s.DestinationOptions == logFiles{}, "DestinationOptions are only for s3"),
		must(logFormat.MatchString(s.LogFormat), "LogFormat must be fields such as ${srcaddr}, separated by spaces"),
		must(s.MaxAggregationInterval == 0 || s.MaxAggregationInterval == 60 || s.MaxAggregationInterval == 600 && !transit,
			"MaxAggregationInterval must be 60 or, except for transit gateway resources, 600"))
}

func (s flowLogSettings) withDefaults(transit bool) flowLogSettings {
	if transit {
		s.MaxAggregationInterval = 60
	}
	s.LogDestinationType, s.LogFormat = cmp.Or(s.LogDestinationType, toCloudWatch), cmp.Or(s.LogFormat, defaultLogFormat)
	s.MaxAggregationInterval = cmp.Or(s.MaxAggregationInterval, 600)
	s.DestinationOptions.FileFormat = cmp.Or(s.DestinationOptions.FileFormat, "plain-text")
	if _, group, ok := strings.Cut(s.LogDestination, ":log-group:"); ok {
		s.LogGroupName = strings.TrimSuffix(group, ":*")
	}
	return s
}

// reachable refuses a bucket that is not there. AWS gives a status for a code here.
func (s flowLogSettings) reachable(c *call) error {
	bucket, _, _ := strings.Cut(s.LogDestination, "/")
	_, exists := s3Buckets.get(c, bucket)
	return check(exists || s.LogDestinationType != "s3", "400", "LogDestination: %s does not exist", bucket)
}

func (s flowLogSettings) watch(c *call, watched *kindInfo, id string, tags tagged) (*flowLog, error) {
	_, err := kind[resource]{watched}.find(c, id)
	twins := flowLogs.where(c, func(f *flowLog) bool {
		return f.ResourceID == id && f.TrafficType == s.TrafficType && f.LogDestination == s.LogDestination && f.LogGroupName == s.LogGroupName
	})
	if err := cmp.Or(c.valid(kindOfID(id) == watched, "'%s' is not the ID of a %s", id, watched.name), err, s.reachable(c),
		check(len(twins) == 0, "FlowLogAlreadyExists", "There is a flow log with the same configuration and destination")); err != nil {
		return nil, err
	}
	f := &flowLog{ResourceID: id, flowLogSettings: s}
	return f, flowLogs.create(c, f, tags)
}

func createFlowLogs(c *call, in struct {
	tagged
	flowLogSettings
	ClientToken, ResourceType string
	ResourceID                []string
}) (reply, error) {
	watched, transit := kinds[loggable[in.ResourceType]], strings.HasPrefix(in.ResourceType, "TransitGateway")
	if err := cmp.Or(c.required("ResourceId", len(in.ResourceID) > 0),
		c.valid(watched != nil, "Value (%s) for parameter ResourceType is invalid", in.ResourceType), in.validate(c, transit)); err != nil {
		return nil, err
	}
	var failed []reply
	made, err := once(c, in.ClientToken, "", func() (made []string, _ error) {
		_, failed = tryEach(c, in.ResourceID, func(id string) error {
			f, err := in.withDefaults(transit).watch(c, watched, id, in.tagged)
			if err == nil {
				made = append(made, f.ID)
			}
			return err
		})
		return made, nil
	})
	return reply{"flowLogIdSet": items(made), "unsuccessful": items(failed)}.optional("clientToken", in.ClientToken), err
}

func deleteFlowLogs(c *call, in struct{ FlowLogID []string }) (reply, error) {
	_, failed := tryEach(c, in.FlowLogID, func(id string) error {
		f, err := flowLogs.find(c, id)
		if err == nil {
			c.retire(f, 0)
		}
		return err
	})
	return reply{"unsuccessful": items(failed)}, c.required("FlowLogId", len(in.FlowLogID) > 0)
}
