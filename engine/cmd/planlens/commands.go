package main

import (
	"flag"

	"github.com/planlens/planlens/engine/internal/native/workflow"
)

var outputCommand = command{
	name:     "output",
	argument: "[NAME]",
	summary:  "Print the state's outputs, or one of them.",
	examples: []string{"planlens output", "planlens output -raw address", "planlens output -json | jq ."},
	declare: func(flags *flag.FlagSet, run *workflow.Run) action {
		flags.StringVar(&run.State, "state", "", offlineState)
		declareSensitive(flags, run)
		flags.BoolVar(&run.JSON, "json", false, "print JSON, with secrets in the clear")
		flags.BoolVar(&run.Raw, "raw", false, "print a string, number or bool as it is")
		return run.Output
	},
}

var forceUnlockCommand = command{
	name:     "force-unlock",
	argument: "LOCK-ID",
	summary:  "Release the lock that a dead run left on a state in S3.",
	examples: []string{"planlens force-unlock 0b5e2f0c-6f4a-4c59-9f0e-3d1c7a8b9e21"},
	declare: func(flags *flag.FlagSet, run *workflow.Run) action {
		flags.BoolVar(&run.AutoApprove, "force", false, "do not ask first")
		return run.ForceUnlock
	},
}
