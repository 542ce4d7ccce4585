package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"sync"

	"github.com/planlens/planlens/scripts/differential/scenario"
)

// wasmEngine is one engine of the built npm package, in Node. All seeds share it, as edits in a page do.
type wasmEngine struct {
	mutex    sync.Mutex
	node     *exec.Cmd
	requests io.WriteCloser
	answers  *json.Decoder
}

func startWasm() (*wasmEngine, error) {
	node := exec.Command("node", "--import", "tsx", "scripts/differential/preview.ts")
	node.Stderr = os.Stderr
	requests, inErr := node.StdinPipe()
	answers, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &wasmEngine{node: node, requests: requests, answers: json.NewDecoder(answers)}, node.Start()
}

func (e *wasmEngine) stop() error { return errors.Join(e.requests.Close(), e.node.Wait()) }

func (e *wasmEngine) agrees(folder string, files scenario.Files, options scenario.Options, native []byte) error {
	state, err := readState(folder)
	if err != nil {
		return err
	}
	if files = maps.Clone(files); state != nil {
		files[stateFile] = string(state)
	}
	request := struct {
		Files scenario.Files `json:"files"`
		scenario.Options
	}{files, options}
	var plan json.RawMessage
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if err := errors.Join(json.NewEncoder(e.requests).Encode(request), e.answers.Decode(&plan)); err != nil {
		return fmt.Errorf("no answer from Node; has npm run build been run? %w", err)
	}
	return compare("the wasm engine's plan", plan, native, func(plan document) document {
		delete(plan, "timestamp")
		return plan
	})
}
