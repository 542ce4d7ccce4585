package files

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Answers record the results of some reads from a folder, so that a cache can check later that they are unchanged.
type Answers map[question]answer

type question struct {
	about subject
	name  string
}

type subject int

const (
	aboutContent subject = iota
	aboutKind
	aboutEntries
)

type answer struct {
	value any
	err   string
}

func answerOf(value any, err error) answer {
	if err != nil {
		return answer{err: err.Error()}
	}
	return answer{value: value}
}

// Watch returns the answers to the reads that are made during some work. It is nil if there are none. A watch around this one gets them too.
func (f *Folder) Watch(work func()) (answers Answers) {
	f.mutex.Lock()
	wasWatched, outer := f.isWatched, f.watched
	f.isWatched, f.watched = true, nil
	f.mutex.Unlock()
	defer func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		answers = f.watched
		if f.isWatched, f.watched = wasWatched, outer; wasWatched {
			for asked, given := range answers {
				f.note(asked, given)
			}
		}
	}()
	work()
	return nil
}

// note records the result of a read for Watch. The caller must hold the lock.
func (f *Folder) note(asked question, given answer) {
	if f.watched == nil {
		f.watched = Answers{}
	}
	f.watched[asked] = given
}

// Confirms reports whether repeating the recorded reads in this folder has the same results.
func (f *Folder) Confirms(answers Answers) bool {
	for asked, earlier := range answers {
		var now answer
		switch asked.about {
		case aboutContent:
			now = answerOf(f.ReadFile(asked.name))
		case aboutKind:
			now = answerOf(f.Kind(asked.name))
		case aboutEntries:
			now = answerOf(f.List(asked.name))
		}
		if !now.equals(earlier) {
			return false
		}
	}
	return true
}

func (a answer) equals(other answer) bool { return reflect.DeepEqual(a, other) }

// Without returns the answers that some others do not repeat.
func (a Answers) Without(others Answers) Answers {
	rest := maps.Clone(a)
	maps.DeleteFunc(rest, func(asked question, given answer) bool {
		other, ok := others[asked]
		return ok && other.equals(given)
	})
	return rest
}

// Digest is the same for two sets of answers exactly if they are equal.
func (a Answers) Digest() string {
	var sums []string
	for asked, given := range a {
		sums = append(sums, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d%q%q%s", asked.about, asked.name, given.err, given.value))))
	}
	slices.Sort(sums)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, sums)))
}
