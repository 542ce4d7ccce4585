package limits

// statedSteps is as much work as takes a few seconds. WebAssembly does less in that time than a native build.
const statedSteps = 2_500_000

// The price of making an object is lower than in a native build, since so few steps fill less memory.
const (
	StepsPerObject    = 3
	TicksPerAttribute = 10
)
