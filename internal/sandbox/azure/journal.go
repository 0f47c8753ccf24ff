package azure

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

// journal tracks the state file: a header line, then a line of JSON for each write. A line is either
// whole or ignored. Only the owner can read the file, since it holds custom data and passwords.
type journal struct {
	size, compactSize int
	// stale says that a save failed, so the file must be rewritten before anything is appended.
	stale bool
}

type stateHeader struct {
	Version    int
	SigningKey string
}

// change is what one call did.
type change struct {
	Serial     uint64
	Records    []*record    `json:",omitempty"`
	Removed    []resourceID `json:",omitempty"`
	Operations []*operation `json:",omitempty"`
}

// commit makes the call's changes durable.
func (c *call) commit() error {
	cl := c.cloud
	if cl.options.StateFile == "" || len(c.before)+len(c.operations) == 0 {
		return nil
	}
	var err error
	if j := cl.journal; j.stale || j.size > 2*j.compactSize+journalSlack {
		err = cl.compact()
	} else {
		line := append(encode(c.change()), '\n')
		cl.journal.size += len(line)
		err = writeSynced(cl.options.StateFile, os.O_APPEND, line)
	}
	if cl.journal.stale = err != nil; err != nil {
		return fmt.Errorf("saving the simulated Azure: %w", err)
	}
	return nil
}

func (c *call) change() change {
	entry := change{Serial: c.cloud.serial, Operations: c.operations}
	for key := range c.before {
		if r := c.record(resourceID(key)); r != nil {
			entry.Records = append(entry.Records, r)
		} else {
			entry.Removed = append(entry.Removed, resourceID(key))
		}
	}
	return entry
}

// compact replaces the file with one that holds only the present.
func (cl *Cloud) compact() error {
	cl.pruneOperations()
	present := change{Serial: cl.serial, Operations: slices.Collect(maps.Values(cl.operations))}
	for _, s := range cl.subscriptions {
		present.Records = slices.AppendSeq(present.Records, maps.Values(s.records))
	}
	state := fmt.Appendf(nil, "%s\n%s\n", encode(stateHeader{stateVersion, cl.signingKey}), encode(present))
	draft := cl.options.StateFile + ".new"
	if err := writeSynced(draft, os.O_CREATE|os.O_TRUNC, state); err != nil {
		return err
	}
	cl.journal = journal{size: len(state), compactSize: len(state)}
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
	for _, op := range cl.operations {
		if op.Status == inProgress {
			cl.running = append(cl.running, op)
		}
	}
	slices.SortFunc(cl.running, func(a, b *operation) int { return a.StartAt.Compare(b.StartAt) })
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
	if header.SigningKey == "" {
		return fmt.Errorf("it is not the state of a simulated Azure; name another file, or %s", wayOut)
	}
	cl.signingKey = header.SigningKey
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
	var entry change
	if err := json.Unmarshal(line, &entry); err != nil {
		return err
	}
	if slices.Contains(entry.Records, nil) || slices.Contains(entry.Operations, nil) {
		return errors.New("an entry is null")
	}
	cl.serial = max(cl.serial, entry.Serial)
	for _, r := range entry.Records {
		var body document
		if err := json.Unmarshal(r.Body, &body); err != nil {
			return err
		}
		if r.index(body); r.resourceType() == nil {
			return fmt.Errorf("unknown type %q", r.typeKey)
		}
		cl.set(r.ID, r)
	}
	for _, id := range entry.Removed {
		cl.set(id, nil)
	}
	for _, op := range entry.Operations {
		cl.operations[op.ID] = op
	}
	return nil
}
