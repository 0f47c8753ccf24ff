package folder

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func dirWith(t *testing.T, name, content string) string {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(os.Chmod(dir, 0o755), os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantMode(t *testing.T, path string, want os.FileMode) {
	t.Helper()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
		t.Errorf("%s should have mode %o: %v, %v", path, want, info, err)
	}
}

func TestARefusedFolderIsLeftAlone(t *testing.T) {
	for name, test := range map[string]struct{ file, content, want string }{
		"a stranger's":   {"notes.txt", "", `holds "notes.txt" and was not made by Capstan`},
		"a newer format": {recordFile, `{"format": 2}`, "has format 2"},
		"a torn record":  {recordFile, `{"form`, "is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := dirWith(t, test.file, test.content)
			if _, err := Open(dir, "aws"); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
			wantMode(t, dir, 0o755)
			if entries, _ := os.ReadDir(dir); len(entries) != 1 {
				t.Errorf("the folder now holds %v", entries)
			}
		})
	}
}

func TestAFolderIsPrivateLockedAndBoundToItsCloud(t *testing.T) {
	dir := dirWith(t, recordFile+tempSuffix, "left by a crash")
	if _, err := Read(dir); !errors.Is(err, ErrNoState) {
		t.Errorf("before the first Open: %v", err)
	}
	first, err := Open(dir, "sandbox")
	if err != nil {
		t.Fatal(err)
	}
	wantMode(t, dir, 0o700)
	wantMode(t, first.Path(recordFile), 0o600)
	if _, err := Open(dir, "sandbox"); !errors.Is(err, ErrInUse) {
		t.Errorf("while locked: %v", err)
	}
	first.Record.Port = 6443
	if err := errors.Join(first.Save(), first.Close()); err != nil {
		t.Fatal(err)
	}
	var other *CloudError
	if _, err := Open(dir, "aws"); !errors.As(err, &other) || other.Cloud != "sandbox" {
		t.Errorf("with another cloud: %v", err)
	}
	again, err := Open(dir, "sandbox")
	if err != nil || again.Record.Port != 6443 || again.Close() != nil {
		t.Errorf("on reopening: %+v, %v", again, err)
	}
}
