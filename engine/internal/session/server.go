// Package session is the engine as JavaScript sees it: it holds files and the last good plan between
// calls, and answers calls in JSON. The TypeScript types in web/client/model.ts are generated from here.
package session

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/planlens/planlens/engine/internal/session/assist"
	"github.com/planlens/planlens/engine/internal/session/preview"
	"github.com/planlens/planlens/engine/internal/session/repo"
	"github.com/planlens/planlens/engine/internal/view"
)

// Server answers one call at a time.
type Server struct {
	now func() time.Time
	// files are by path. Configurations cannot see those whose names start with a slash.
	files     map[string][]byte
	previewer preview.Previewer
	mirror    mirrorFiles
	scanner   repo.Scanner

	// What is shown outlasts a failed attempt, because the page goes on showing it.
	shown     *view.View
	assistant *assist.Assistant
	root      string

	opened *openedFile

	progress func(done, total int, root string)
}

// New makes a server with no files, whose plans take their time from now.
func New(now func() time.Time) *Server {
	return &Server{now: now, files: map[string][]byte{}}
}

// OnProgress has a review report each root as work on it starts, and how many are done.
func (s *Server) OnProgress(report func(done, total int, root string)) { s.progress = report }

// Store adds or replaces a file. The content must not change afterwards.
func (s *Server) Store(name string, content []byte) {
	s.Remove(name)
	s.files[name] = content
}

// Remove drops a file.
func (s *Server) Remove(name string) {
	delete(s.files, name)
	if s.opened != nil && s.opened.name == name {
		s.opened = nil
	}
}

// calls is a table because finding methods by reflection would keep every method in the wasm.
var calls = map[string]func(*Server, []byte) (any, error){
	"preview":   serve((*Server).Preview),
	"review":    serve((*Server).Review),
	"roots":     serve((*Server).Roots),
	"plan":      serve((*Server).Plan),
	"forget":    serve((*Server).Forget),
	"whole":     serve((*Server).Whole),
	"inspect":   serve((*Server).Inspect),
	"sniff":     serve((*Server).Sniff),
	"screen":    serve((*Server).Screen),
	"detail":    serve((*Server).Detail),
	"causes":    serve((*Server).Causes),
	"hints":     serve((*Server).Hints),
	"outputs":   serve((*Server).Outputs),
	"templates": serve((*Server).Templates),
	"template":  serve((*Server).Template),
	"graph":     serve((*Server).Graph),
	"prior":     serve((*Server).Prior),
	"simulate":  serve((*Server).Simulate),
	"format":    serve((*Server).Format),
	"complete":  serve((*Server).Complete),
	"hover":     serve((*Server).Hover),
	"console":   serve((*Server).Console),
}

// None stands for the parameters of a call that has none.
type None struct{}

func serve[Params, Result any](method func(*Server, Params) Result) func(*Server, []byte) (any, error) {
	return func(bench *Server, encoded []byte) (any, error) {
		var params Params
		if err := json.Unmarshal(encoded, &params); err != nil {
			return nil, err
		}
		return method(bench, params), nil
	}
}

// Call answers {"result": …}, or {"failure": "…"} for an invalid call or a bug in planlens. An error in the user's files is a result with diagnostics.
func (s *Server) Call(method string, params []byte) []byte {
	reply, err := s.call(method, params)
	if err != nil {
		reply, _ = json.Marshal(map[string]string{"failure": err.Error()})
	}
	return reply
}

func (s *Server) call(method string, params []byte) (reply []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("planlens failed: %v. This is a bug in planlens; please report it with the files that cause it", cause)
		}
	}()
	answer, ok := calls[method]
	if !ok {
		return nil, fmt.Errorf("there is no call %q", method)
	}
	result, err := answer(s, params)
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]any{"result": result})
}
