package statestore

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/state"
)

// saveInterval leaves time to write even a large state within a second of a change.
const saveInterval = 400 * time.Millisecond

// Recorder keeps the changes of one apply. Each goes to the journal at once, at a cost that does not
// hang on the state's size, and the whole state is saved in the background. Begin and Record are safe
// for concurrent use. After any error Begin gives it, so that no new work starts.
type Recorder struct {
	session     *Session
	stopSaving  context.CancelFunc
	savingEnded sync.WaitGroup

	mutex    sync.Mutex
	current  *state.State
	journal  *journal
	finished int
	failure  error
}

// Recorder prepares for an apply that starts from prior. Nothing is written before its first change.
func (s *Session) Recorder(prior *state.State) *Recorder {
	return &Recorder{session: s, current: prior.Clone()}
}

// start raises the serial, which makes every saved plan stale, this apply's too.
func (r *Recorder) start() {
	if r.journal != nil || r.failure != nil {
		return
	}
	err := r.session.save(context.Background(), r.current)
	if err == nil {
		r.journal, err = createJournal(r.session.location.journalPath, r.session.stored.Lineage)
	}
	if r.fail(err) != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.stopSaving = cancel
	r.savingEnded.Go(func() { r.keepSaving(ctx) })
}

// fail remembers the first error, and gives it.
func (r *Recorder) fail(err error) error {
	if err != nil && r.failure == nil {
		r.failure = fmt.Errorf("saving %s failed: %w", r.session.location.Name, err)
	}
	return r.failure
}

// Begin notes that a provider is about to change an object. After an error the change must not be made.
func (r *Recorder) Begin(addr addrs.ResourceInstance, deposed string, action plan.Action) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.start(); r.failure != nil {
		return r.failure
	}
	return r.fail(r.journal.append(entry{Begun: &begun{slot{addr.String(), deposed}, string(action)}}))
}

// Record stores an instance's objects by deposed key, all or none, and removes those that are nil.
// They are on disk when it returns without an error.
func (r *Recorder) Record(addr addrs.ResourceInstance, objects map[string]*state.Object) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.start(); r.journal == nil {
		return r.failure
	}
	edits, err := r.edit(addr, objects)
	r.finished++
	if err == nil {
		err = r.journal.append(entry{Finished: &finished{r.finished, edits}})
	}
	if err == nil {
		// Changes that finish together share one wait for the disk.
		r.mutex.Unlock()
		err = r.journal.sync()
		r.mutex.Lock()
	}
	if err != nil {
		return r.fail(err)
	}
	return nil
}

func (r *Recorder) edit(addr addrs.ResourceInstance, objects map[string]*state.Object) (edits []edit, _ error) {
	for _, deposed := range slices.Sorted(maps.Keys(objects)) {
		was, err := alone(r.current.Get(addr, deposed)).ContentHash()
		if err != nil {
			return nil, err
		}
		if object := objects[deposed]; object != nil {
			r.current.Put(object)
		} else {
			r.current.Remove(addr, deposed)
		}
		now, err := alone(r.current.Get(addr, deposed)).Marshal()
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit{slot{addr.String(), deposed}, was, now})
	}
	return edits, nil
}

func (r *Recorder) keepSaving(ctx context.Context) {
	ticker := time.NewTicker(saveInterval)
	defer ticker.Stop()
	for saved := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			saved = r.saveChangesAfter(ctx, saved)
		}
	}
}

// saveChangesAfter gives the number of the last change that the stored state then holds.
func (r *Recorder) saveChangesAfter(ctx context.Context, saved int) int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.finished == saved {
		return saved
	}
	snapshot, upTo := r.current.Clone(), r.finished
	r.mutex.Unlock()
	err := r.session.save(ctx, snapshot)
	r.mutex.Lock()
	if err == nil {
		saved, err = upTo, r.journal.append(entry{Saved: upTo})
	}
	_ = r.fail(err)
	return saved
}

// Finish saves the state that the apply ended with, unless that is what is stored. If it cannot, it
// keeps the state elsewhere and says where; lastResort gets it if no file can be written at all.
func (r *Recorder) Finish(ctx context.Context, final *state.State, lastResort io.Writer) hcl.Diagnostics {
	if r.journal == nil && r.failure != nil {
		return nil //nolint:nilerr // No change was allowed to begin, and Begin has said why.
	}
	if r.journal != nil {
		r.stopSaving()
		r.savingEnded.Wait()
		_ = r.journal.file.Close()
	}
	if err := r.session.saveIfChanged(ctx, final); err != nil {
		return r.session.rescue(final, err, lastResort)
	}
	if r.journal == nil {
		return nil
	}
	return removeJournal(r.session.location.journalPath)
}
