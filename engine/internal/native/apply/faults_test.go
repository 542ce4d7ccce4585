package apply_test

import (
	"context"
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/native/plugin/faulty"
)

const applyCall = "ApplyResourceChange"

func onApply(kind faulty.Kind, match string) faulty.Fault {
	return faulty.Fault{Call: applyCall, Kind: kind, Match: match}
}

func TestFailedCreate(t *testing.T) {
	config := thing("bad") + thing("after", "value = faulty_thing.bad.id") + thing("apart") + `output "apart" { value = faulty_thing.apart.id }`
	for kind, test := range map[faulty.Kind]struct{ fault, state string }{
		faulty.Error:   {"injected error in", "apart apart-1"},
		faulty.Partial: {"injected error after", "apart apart-1, bad tainted bad-1"},
		faulty.Lie:     {`mood was planned as "good", and is now "evil"`, "apart apart-1, bad tainted bad-1"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			w := newWorld(t)
			w.fail(config, test.fault, onApply(kind, "bad"))
			w.wantState(test.state)
			w.wantOutputs(`apart="apart-1"`)
			if strings.Contains(w.progress.String(), "bad: Creation complete") || len(w.inFlight) > 0 {
				t.Errorf("%v in flight after:\n%s", w.inFlight, w.progress.String())
			}
			w.apply(config)
		})
	}
}

func TestLegacyProviderMayStray(t *testing.T) {
	w := newWorld(t)
	made := w.plan(thing("a") + `output "mood" { value = faulty_thing.a.mood }`)
	w.cloud.Inject(t, onApply(faulty.LegacyLie, ""))
	if _, diags := w.run(t.Context(), made); len(diags) > 0 {
		t.Error(diags)
	}
	w.wantState("a a-1")
	w.wantOutputs(`mood="evil"`)
}

func TestSecondPlanMustKeepToTheFirst(t *testing.T) {
	w := newWorld(t)
	w.fail(thing("a"), "faulty_thing.a was planned again", faulty.Fault{Call: "PlanResourceChange", Kind: faulty.LegacyLie})
	w.fail(thing("a"), `mood was planned as "good", and is now "evil"`, faulty.Fault{Call: "PlanResourceChange", Kind: faulty.Lie})
	w.wantEvents("")
}

func TestFailedUpdateAndDelete(t *testing.T) {
	w := newWorld(t)
	const output = `output "value" { value = faulty_thing.b.value }`
	w.apply(thing("a") + thing("b", "value = faulty_thing.a.id") + output)
	for kind, want := range map[faulty.Kind]string{faulty.Error: "a-1", faulty.Partial: "new"} {
		w.fail(thing("a")+thing("b", `value = "new"`)+output, "injected", onApply(kind, ""))
		w.wantOutputs(`value="a-1"`)
		if b := w.object("faulty_thing.b"); !strings.Contains(string(b.Attributes), `"value":"`+want+`"`) || len(b.Dependencies) != 1 {
			t.Errorf("after the fault %s, b is %s and depends on %v", kind, b.Attributes, b.Dependencies)
		}
		w.apply(thing("a") + thing("b", "value = faulty_thing.a.id") + output)
	}
	w.forgetEvents()
	w.fail("locals {}", "This concerns faulty_thing.b.", onApply(faulty.Error, "b-1"))
	w.wantState("a a-1, b b-1")
	w.wantEvents("")
}

func TestFailedReplacementKeepsTheOldObject(t *testing.T) {
	w := newWorld(t)
	w.apply(thing("a", createFirst))
	config := thing("a", createFirst, `name = "new"`)
	w.fail(config, "injected", onApply(faulty.Error, "new"))
	w.wantState("a a-1")
	w.fail(config, "injected", onApply(faulty.Partial, "new"))
	w.wantState("a deposed a-1, a tainted new-1")
	w.fail(config, "injected", onApply(faulty.Error, "a-1"))
	w.wantState("a deposed a-1, a new-2")
	w.apply(config)
	w.wantEvents("create a-1, create new-1, create new-2, delete new-1, delete a-1")
}

func TestFailedPostconditionStopsDependents(t *testing.T) {
	w := newWorld(t)
	w.fail(thing("a", "lifecycle {\npostcondition {\ncondition = self.id == \"x\"\nerror_message = \"Not x.\"\n}\n}")+thing("b", "value = faulty_thing.a.id"), "Not x.")
	w.wantState("a a-1")
}

func TestCrashLeavesTheChangeInFlight(t *testing.T) {
	w := newWorld(t)
	w.fail(thing("a")+thing("b", "value = faulty_thing.a.id"), "The create of faulty_thing.b was under way", onApply(faulty.Crash, "a-1"))
	w.wantState("a a-1")
	w.fail("locals {}", "panic: injected crash", onApply(faulty.Crash, ""))
	if w.wantState("a a-1"); !w.inFlight["faulty_thing.a"] {
		t.Errorf("in flight: %v", w.inFlight)
	}
}

// whileHanging applies a and then b, and acts while the create of a hangs.
func (w *world) whileHanging(want string, act func(interrupt func())) {
	w.Helper()
	made := w.plan(thing("a") + thing("b", "value = faulty_thing.a.id"))
	w.cloud.Inject(w, onApply(faulty.Hang, ""))
	ctx, interrupt := context.WithCancel(w.Context())
	defer interrupt()
	go func() {
		w.cloud.Await(w, "hang "+applyCall, 1)
		act(interrupt)
	}()
	_, diags := w.run(ctx, made)
	w.wantError(diags, want)
}

func TestFirstInterruptWaits(t *testing.T) {
	w := newWorld(t)
	w.whileHanging("Interrupted", func(interrupt func()) {
		interrupt()
		w.cloud.Inject(t)
	})
	w.wantState("a a-1")
	w.wantEvents("hang ApplyResourceChange, create a-1")
}

func TestSecondInterruptStopsTheProvider(t *testing.T) {
	w := newWorld(t)
	w.whileHanging("stopped in ApplyResourceChange", func(interrupt func()) {
		interrupt()
		close(w.stop)
	})
	w.wantState("")
	w.wantEvents("hang ApplyResourceChange, stop")
}

func TestChangeThatCannotBeRecordedIsStillReturned(t *testing.T) {
	w := newWorld(t)
	w.whileHanging("the disk is full", func(func()) {
		w.mutex.Lock()
		w.diskFull = true
		w.mutex.Unlock()
		w.cloud.Inject(t)
	})
	if w.wantState("a a-1"); strings.Contains(w.progress.String(), "complete") {
		t.Errorf("reported as complete:\n%s", w.progress.String())
	}
	w.fail(thing("c"), "the disk is full")
	w.wantEvents("hang ApplyResourceChange, create a-1")
}
