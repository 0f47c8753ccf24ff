package aws

import (
	"cmp"
	"slices"
	"strings"
)

type instanceType struct {
	name, architecture     string
	vCPUs, memoryMiB, gpus int
	position               uint64
}

var instanceTypeActions = actions{"DescribeInstanceTypes": read(describeInstanceTypes)}

var instanceTypeFilters = filters[instanceType]{
	"instance-type":                         is(func(t instanceType) string { return t.name }),
	"processor-info.supported-architecture": is(func(t instanceType) string { return t.architecture }),
}

var instanceTypes = func() (catalogue []instanceType) {
	type size struct {
		name  string
		vCPUs int
	}
	sizes := []size{{"large", 2}, {"xlarge", 4}, {"2xlarge", 8}, {"4xlarge", 16}, {"8xlarge", 32}, {"12xlarge", 48}, {"16xlarge", 64}}
	add := func(family, size string, vCPUs, memoryMiB int) {
		t := instanceType{family + "." + size, "x86_64", vCPUs, memoryMiB, 0, uint64(len(catalogue))}
		if strings.HasSuffix(family, "g") {
			t.architecture = "arm64"
		}
		if family == "g4dn" {
			t.gpus = 1
		}
		catalogue = append(catalogue, t)
	}
	addFamilies := func(families string, memoryPerCPU int, sizes ...size) {
		for family := range strings.FieldsSeq(families) {
			for _, s := range sizes {
				add(family, s.name, s.vCPUs, s.vCPUs*memoryPerCPU)
			}
		}
	}
	for i, name := range []string{"nano", "micro", "small", "medium"} {
		add("t2", name, max(1, i-1), 512<<i)
		for _, family := range []string{"t3", "t3a", "t4g"} {
			add(family, name, 2, 512<<i)
		}
	}
	addFamilies("t2 t3 t3a t4g", 4096, sizes[:3]...)
	addFamilies("m5 m5a m6a m6i m6g m7i m7g", 4096, sizes...)
	addFamilies("c5", 2048, sizes[:4]...)
	addFamilies("c6i c6g", 2048, sizes...)
	addFamilies("r5 r6i r6g", 8192, sizes...)
	addFamilies("g4dn", 4096, sizes[1:5]...)
	return catalogue
}()

func findInstanceType(_ *call, name string) (instanceType, error) {
	at := slices.IndexFunc(instanceTypes, func(t instanceType) bool { return t.name == name })
	if at < 0 {
		return instanceType{}, refuse("InvalidInstanceType", "The following supplied instance types do not exist: [%s]", name)
	}
	return instanceTypes[at], nil
}

func (t instanceType) threadsPerCore() int {
	if t.architecture == "arm64" || strings.HasPrefix(t.name, "t2.") {
		return 1
	}
	return 2
}

func (t instanceType) view(*call) reply {
	view := reply{
		"instanceType": t.name, "currentGeneration": true, "memoryInfo": reply{"sizeInMiB": t.memoryMiB},
		"processorInfo": reply{"supportedArchitectures": items([]string{t.architecture})},
		"vCpuInfo":      reply{"defaultVCpus": t.vCPUs, "defaultCores": t.vCPUs / t.threadsPerCore(), "defaultThreadsPerCore": t.threadsPerCore()},
	}
	if t.gpus > 0 {
		view["gpuInfo"] = reply{"gpus": items([]reply{{"name": "T4", "manufacturer": "NVIDIA", "count": t.gpus}})}
	}
	return view
}

func describeInstanceTypes(c *call, in struct {
	listing
	InstanceType []string
}) (reply, error) {
	matches, filterErr := instanceTypeFilters.compile(c, in.Filter)
	paging, pagerErr := c.ec2Pager(in.listing, 100)
	found, err := findEach(c, in.InstanceType, findInstanceType)
	if err := cmp.Or(filterErr, pagerErr, err); err != nil {
		return nil, err
	}
	var next string
	if len(found) == 0 {
		if found, next, err = cut(c, slices.Clone(instanceTypes), func(t instanceType) uint64 { return t.position }, paging); err != nil {
			return nil, err
		}
	}
	found = slices.DeleteFunc(found, func(t instanceType) bool { return !matches(t) })
	return reply{"instanceTypeSet": items(views(c, found, instanceType.view))}.optional("nextToken", next), nil
}
