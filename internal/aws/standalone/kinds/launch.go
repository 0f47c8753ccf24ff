package kinds

import (
	"encoding/base64"

	"k8s.io/apimachinery/pkg/util/validation/field"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
)

const (
	maxUserData  = 16 << 10
	retiredByAWS = "AWS has retired this, and refuses a launch that asks for it; remove it"
)

// launchRules judge what an instance and a template share. They never quote user data.
func launchRules(r *admit.Report, path *field.Path, s ec2v1.LaunchSettings) {
	userData, err := base64.StdEncoding.DecodeString(s.UserData)
	r.ForbidIf(err != nil, path.Child("userData"), "AWS takes user data in base64; encode it")
	r.ForbidIf(len(userData) > maxUserData, path.Child("userData"), "AWS takes at most 16 KiB before encoding; shorten or compress it")
}
