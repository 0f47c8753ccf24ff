package convention

// The folders of a cluster's bucket. Its policy grants access by them.
const (
	ControlPlaneObjects = "control-plane/"
	NodeObjects         = "node/"
	PoolObjects         = "machine-pool/"
)
