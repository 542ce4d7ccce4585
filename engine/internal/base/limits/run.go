package limits

// The limits on one run.
var (
	Steps       = &Limit{"the work of evaluating", statedSteps, "steps"}
	Instances   = &Limit{"the instances of all resources and modules", 50_000, "instances"}
	ModuleDepth = &Limit{"modules within modules", 32, "levels"}
	ModuleCalls = &Limit{"the module blocks in the whole tree", 5_000, "calls"}
	// Declarations counts those of a module once for each block that calls it.
	Declarations = &Limit{"the declarations in the whole tree", 500_000, "declarations"}
	StaticDepth  = &Limit{"the chain of locals and variables behind a module's source", 100, "references"}
	UnitDepth    = &Limit{"the chain of locals and files behind a value of a Terragrunt unit", 50, "references"}
	UnitChain    = &Limit{"Terragrunt dependencies of dependencies, or stacks within stacks", 32, "levels"}
	Units        = &Limit{"the units that one Terragrunt stack generates", 2_000, "units"}
	Moves        = &Limit{"the moved blocks in the whole tree", 5_000, "blocks"}
	// Errors counts a declaration once, in however many instances it fails.
	Errors       = &Limit{"the declarations with errors", 200, "declarations"}
	PlanElements = &Limit{"the elements in all arguments and outputs", 2_000_000, "elements"}
	PlanText     = &Limit{"the text in all arguments and outputs", 128 << 20, "bytes"}
)

// StepsPerInstance is what each instance adds to Steps.
const StepsPerInstance = 200
