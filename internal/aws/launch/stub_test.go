package launch

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime/multipart"
	"net/mail"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
)

// awsCommand stands in for the AWS CLI on an instance: it serves and deletes pieces in the working directory.
const awsCommand = `#!/bin/bash
case "$*" in
  *get-secret-value* | *get-parameter*) cat "./${@: -1}" ;;
  *delete-secret* | *delete-parameter*) rm "./${@: -1}" ;;
esac
`

func TestTheStubReassemblesAndDeletesThePieces(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the stub is a bash script")
	}
	t.Run("secrets", func(t *testing.T) { boot(t, "pieces/a", "pieces/a-%d") })
	t.Run("parameters", func(t *testing.T) { boot(t, "/pieces", "pieces/%d") })
}

func boot(t *testing.T, prefix, pieceFormat string) {
	dir, data := t.TempDir(), []byte("#cloud-config\nruncmd: [join]\n")
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "pieces"), 0o700); err != nil {
		t.Fatal(err)
	}
	packed := Gzip(data)
	for i, piece := range [][]byte{packed[:10], packed[10:]} {
		write(fmt.Sprintf(pieceFormat, i), base64.StdEncoding.EncodeToString(piece))
	}
	write("aws", awsCommand)
	write("systemctl", "#!/bin/bash\necho \"$*\" >>restarts\n")

	home := Home{Account: &client.Account{Region: "us-east-1"}}
	script := strings.ReplaceAll(firstPart(t, home.Stub(resource.Location{Prefix: prefix, Count: 2})), "/etc/", dir+"/")
	for range 2 { // The second boot must change nothing.
		run := exec.Command("bash", "-c", script)
		run.Dir, run.Env = dir, []string{"PATH=" + dir + ":" + os.Getenv("PATH")}
		if out, err := run.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	target := filepath.Join(dir, "secret-userdata.txt")
	got, _ := os.ReadFile(target)
	restarts, _ := os.ReadFile(filepath.Join(dir, "restarts"))
	left, _ := filepath.Glob(filepath.Join(dir, "pieces", "*"))
	if !bytes.Equal(got, data) || string(restarts) != "restart cloud-init\n" || len(left) > 0 {
		t.Errorf("data %q, restarts %q, pieces left %v", got, restarts, left)
	}
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the data is not private: %v, %v", info, err)
	}
}

func firstPart(t *testing.T, userData []byte) string {
	message, err := mail.ReadMessage(bytes.NewReader(userData))
	if err != nil {
		t.Fatal(err)
	}
	part, err := multipart.NewReader(message.Body, "capstan").NextPart()
	if err != nil || part.Header.Get("Content-Type") != "text/cloud-boothook" {
		t.Fatalf("first part: %v, %v", part, err)
	}
	script, _ := io.ReadAll(part)
	return string(script)
}
