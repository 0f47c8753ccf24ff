package manager

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/aws/client"
)

const endpointSyntax = "<signing region>:<service>=<url>,<service>=<url>;<signing region>:..."

// serviceIDs maps the flag's short names to the SDK's service IDs, which the flag takes too.
var serviceIDs = map[string][]string{
	"autoscaling":          {"Auto Scaling"},
	"ec2":                  {"EC2"},
	"eks":                  {"EKS"},
	"elasticloadbalancing": {"Elastic Load Balancing", "Elastic Load Balancing v2"},
	"events":               {"EventBridge"},
	"iam":                  {"IAM"},
	"s3":                   {"S3"},
	"secretsmanager":       {"Secrets Manager"},
	"sqs":                  {"SQS"},
	"ssm":                  {"SSM"},
	"sts":                  {"STS"},
	"tagging":              {"Resource Groups Tagging API"},
}

// ServiceEndpoints holds endpoints by the SDK's service ID, such as ec2.ServiceID.
type ServiceEndpoints client.Endpoints

// Set adds the endpoints of a --service-endpoints value.
func (e *ServiceEndpoints) Set(value string) error {
	if *e == nil {
		*e = ServiceEndpoints{}
	}
	for _, group := range splitList(value, ";") {
		region, list, _ := strings.Cut(group, ":")
		entries := splitList(list, ",")
		if region == "" || strings.Contains(region, "=") || len(entries) == 0 {
			return fmt.Errorf("a region or its services are missing; write %s", endpointSyntax)
		}
		for _, entry := range entries {
			if err := e.add(region, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e ServiceEndpoints) add(region, entry string) error {
	service, address, _ := strings.Cut(entry, "=")
	ids, err := resolveService(service)
	if err != nil {
		return err
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return fmt.Errorf("service %s needs a URL that starts with https:// or http://", service)
	}
	for _, id := range ids {
		e[id] = client.Endpoint{URL: address, SigningRegion: region}
	}
	return nil
}

func resolveService(name string) ([]string, error) {
	if ids, ok := serviceIDs[name]; ok {
		return ids, nil
	}
	for _, ids := range serviceIDs {
		if slices.Contains(ids, name) {
			return []string{name}, nil
		}
	}
	known := strings.Join(slices.Sorted(maps.Keys(serviceIDs)), ", ")
	return nil, fmt.Errorf("unknown service %q; use one of %s, or its SDK service ID", name, known)
}

// String returns the endpoints in the form that Set takes.
func (e ServiceEndpoints) String() string {
	var groups []string
	for _, id := range slices.Sorted(maps.Keys(e)) {
		groups = append(groups, fmt.Sprintf("%s:%s=%s", e[id].SigningRegion, id, e[id].URL))
	}
	return strings.Join(groups, ";")
}

// Type names the value in help texts.
func (ServiceEndpoints) Type() string { return "endpoints" }
