package limits

// The limits on one run.
var (
	Steps       = Limit{"the work of evaluating", 3_000_000, "steps"}
	Instances   = Limit{"the instances of all resources and modules", 50_000, "instances"}
	ModuleDepth = Limit{"modules within modules", 32, "levels"}
	ModuleCalls = Limit{"the module blocks in the whole tree", 5_000, "calls"}
)

// StepsPerInstance is what each instance adds to Steps.
const StepsPerInstance = 200

// factor multiplies every limit.
var factor = 1

// Multiply raises every limit for the rest of the process. Call it before anything is loaded.
func Multiply(by int) { factor = by }

// Most is the limit as it is in force.
func (l Limit) Most() int { return l.Max * factor }
