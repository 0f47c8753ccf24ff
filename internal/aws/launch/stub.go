package launch

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/capstan-infra/capstan/internal/aws/resource"
)

//go:embed fetch.sh
var fetchScript string

// stubFormat has a fixed boundary, so that a retried launch is the same request.
const stubFormat = `MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="capstan"

--capstan
Content-Type: text/cloud-boothook

#cloud-boothook
#!/bin/bash
%s
--capstan
Content-Type: text/x-include-url

file:///etc/secret-userdata.txt

--capstan--
`

// Stub returns the user data that has an instance fetch its bootstrap data, which holds a join token and so must not be
// readable through the metadata service.
func (h *Home) Stub(stored resource.Location) []byte {
	service, id := "secretsmanager", secretsmanager.ServiceID
	if stored.InParameters() {
		service, id = "ssm", ssm.ServiceID
	}
	settings := fmt.Sprintf("service=%s\nregion=%s\nendpoint=%s\nprefix=%s\ncount=%d\n",
		service, quote(h.Account.Region), quote(h.Account.Endpoints[id].URL), quote(stored.Prefix), stored.Count)
	return fmt.Appendf(nil, stubFormat, settings+fetchScript)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Gzip compresses data. The same data gives the same bytes.
func Gzip(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // A buffer cannot fail.
	_ = w.Close()
	return packed.Bytes()
}
