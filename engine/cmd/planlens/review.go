package main

import (
	"flag"

	"github.com/planlens/planlens/engine/internal/native/workflow"
)

var reviewCommand = command{
	name:    "review",
	summary: "Find every root of a Git repository, and plan offline what a change touches.",
	examples: []string{
		"planlens review",
		"planlens review -base-ref=HEAD^ -markdown > comment.md",
		"planlens review -all -base-ref=HEAD",
	},
	standsAlone: true,
	declare: func(flags *flag.FlagSet, run *workflow.Run) action {
		flags.StringVar(&run.BaseRef, "base-ref", "", "compare with `REF` rather than the merge base with the remote's default branch")
		flags.BoolVar(&run.All, "all", false, "plan the roots that the change does not touch too")
		flags.BoolVar(&run.Download, "download", false, "download the remote modules that are not at hand, from public addresses")
		repeated(flags, &run.AllowedHosts, "allow-host", "let -download reach `HOST`, though its address is private")
		declareShared(flags, &run.Options, "env", "feature")
		declareComment(flags, run)
		declareReport(flags, run)
		declareJSON(flags, run)
		flags.StringVar(&run.JSONInto, "json-into", "", "also write the review as JSON to `FILE`")
		declareExitCode(flags, run)
		declarePacks(flags, run)
		declareLimits(flags, run)
		return withNoArgument(run.Review)
	},
}
