package aws

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const (
	stateVersion = 1
	// journalSlack is how far the file may outgrow twice its compact size before it is rewritten.
	journalSlack = 8 << 20
)

// journal tracks the state file: a header line, then a line of JSON for each write. Appending keeps
// a write's cost independent of the cloud's size, and a line is either whole or ignored.
type journal struct {
	size, compactSize int
	// stale says that a save failed, so the file must be rewritten before anything is appended.
	stale bool
}

type stateHeader struct{ Version int }

// change holds the new state of the resources that one call touched.
type change[R any] struct {
	Account, Region string
	Serial          uint64
	Resources       []R
}

// commit makes what the call touched durable.
func (c *call) commit() error {
	cloud := c.account.cloud
	if cloud.options.StateFile == "" || len(c.touched) == 0 {
		return nil
	}
	var err error
	if j := cloud.journal; j.stale || j.size > 2*j.compactSize+journalSlack {
		err = cloud.compact()
	} else {
		err = cloud.appendChange(change[resource]{c.account.key, c.region.name, cloud.serial, slices.Collect(maps.Values(c.touched))})
	}
	if cloud.journal.stale = err != nil; err != nil {
		return fmt.Errorf("saving the simulated AWS: %w", err)
	}
	return nil
}

func (cl *Cloud) appendChange(entry change[resource]) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	cl.journal.size += len(line) + 1
	return writeSynced(cl.options.StateFile, os.O_APPEND, append(line, '\n'))
}

// compact replaces the file with one that holds only the present.
func (cl *Cloud) compact() error {
	var state bytes.Buffer
	encoder := json.NewEncoder(&state)
	err := encoder.Encode(stateHeader{stateVersion})
	for _, account := range cl.accounts {
		for name, region := range account.regions {
			c := account.inspect(name)
			entry := change[resource]{Account: account.key, Region: name, Serial: cl.serial}
			for _, list := range region.byKind {
				entry.Resources = append(entry.Resources, list...)
			}
			entry.Resources = slices.DeleteFunc(entry.Resources, func(r resource) bool { return r.base().expired(c) })
			err = errors.Join(err, encoder.Encode(entry))
		}
	}
	if err != nil {
		return err
	}
	draft := cl.options.StateFile + ".new"
	if err := writeSynced(draft, os.O_CREATE|os.O_TRUNC, state.Bytes()); err != nil {
		return err
	}
	cl.journal = journal{size: state.Len(), compactSize: state.Len()}
	return os.Rename(draft, cl.options.StateFile)
}

func writeSynced(path string, flags int, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

// restore loads the state file, or starts one.
func (cl *Cloud) restore() error {
	state, err := os.ReadFile(cl.options.StateFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(cl.options.StateFile), 0o700)
	} else if len(state) > 0 {
		err = cl.replay(state)
	}
	if err != nil {
		return err
	}
	return cl.compact()
}

func (cl *Cloud) replay(state []byte) error {
	const wayOut = "delete the file to start with an empty cloud"
	first, rest, _ := bytes.Cut(state, []byte("\n"))
	var header stateHeader
	if err := json.Unmarshal(first, &header); err != nil {
		return fmt.Errorf("it is not a state file; %s", wayOut)
	}
	if header.Version != stateVersion {
		return fmt.Errorf("its format is version %d, and this program reads version %d; use the program that wrote it, or %s",
			header.Version, stateVersion, wayOut)
	}
	number := 1
	for line := range bytes.Lines(rest) {
		number++
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // a crash cut this write short, so it was never answered
		}
		if err := cl.apply(line); err != nil {
			return fmt.Errorf("line %d is damaged (%w); %s", number, err, wayOut)
		}
	}
	return nil
}

func (cl *Cloud) apply(line []byte) error {
	var entry change[json.RawMessage]
	if err := json.Unmarshal(line, &entry); err != nil {
		return err
	}
	cl.serial = max(cl.serial, entry.Serial)
	region := cl.account(entry.Account).region(entry.Region)
	for _, raw := range entry.Resources {
		var head struct {
			Meta struct{ Kind string } `json:"_meta"`
		}
		if err := json.Unmarshal(raw, &head); err != nil {
			return err
		}
		info, known := kinds[head.Meta.Kind]
		if !known {
			return fmt.Errorf("unknown kind %q", head.Meta.Kind)
		}
		r := info.blank()
		if err := json.Unmarshal(raw, r); err != nil {
			return err
		}
		region.put(r)
	}
	return nil
}
