package aws

var stsActions = actions{
	"GetCallerIdentity": read(func(c *call, _ struct{}) (reply, error) {
		return reply{"Account": c.account.id, "Arn": c.callerARN(), "UserId": "AIDA" + c.account.id}, nil
	}),
}

func (c *call) callerARN() string {
	if c.admin {
		return "arn:aws:iam::" + c.account.id + ":user/admin"
	}
	return "arn:aws:iam::" + c.account.id + ":user/sandbox"
}
