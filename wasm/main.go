//go:build js && wasm

// Command wasm carries bytes between JavaScript and the engine.
package main

import (
	"syscall/js"
	"time"

	"github.com/planlens/planlens/engine"
)

func main() {
	bridge := engine.NewBridge(time.Now)
	js.Global().Set("planlens", map[string]any{
		"store": js.FuncOf(func(_ js.Value, args []js.Value) any {
			bridge.Store(args[0].String(), fromJS(args[1]))
			return nil
		}),
		"remove": js.FuncOf(func(_ js.Value, args []js.Value) any {
			bridge.Remove(args[0].String())
			return nil
		}),
		"call": js.FuncOf(func(_ js.Value, args []js.Value) any {
			collectAfterHeavyCall()
			return toJS(bridge.Call(args[0].String(), []byte(args[1].String())))
		}),
		"onProgress": js.FuncOf(func(_ js.Value, args []js.Value) any {
			report := args[0]
			bridge.OnProgress(func(done, total int, root string) { report.Invoke(done, total, root) })
			return nil
		}),
		"rest": js.FuncOf(func(js.Value, []js.Value) any {
			collectIfDue()
			return nil
		}),
	})
	select {}
}

func fromJS(array js.Value) []byte {
	bytes := make([]byte, array.Length())
	js.CopyBytesToGo(bytes, array)
	return bytes
}

func toJS(bytes []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(bytes))
	js.CopyBytesToJS(array, bytes)
	return array
}
