package limits

// statedSteps is as much work as takes a few seconds. WebAssembly does less in that time than a native build.
const statedSteps = 2_500_000
