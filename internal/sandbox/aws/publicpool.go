package aws

const amazonPool = "amazon"

// publicPool is a range of public IPv4 addresses that the account brought to AWS.
type publicPool struct {
	meta `json:"_meta"`
	Size int
}

var publicPools = newKind[publicPool](kindInfo{name: "ipv4pool-ec2", prefix: "ipv4pool-ec2", notFound: "InvalidPublicIpv4PoolID.NotFound"})

var publicPoolActions = actions{
	"DescribePublicIpv4Pools": read(func(c *call, in struct {
		listing
		PoolID []string
	}) (reply, error) {
		return publicPoolLister.describe(c, in.PoolID, in.listing)
	}),
}

var publicPoolLister = lister[*publicPool]{publicPools, "publicIpv4PoolSet", 10, nil, (*publicPool).view}

// AddPublicPool gives the account a pool of so many public IPv4 addresses, and returns its ID.
func (a *Account) AddPublicPool(region string, size int) (id string) {
	a.provide(region, func(c *call) { id = publicPools.add(c, &publicPool{meta{Origin: byAWS}, size}, nil).ID })
	return id
}

func (p *publicPool) free(c *call) int {
	return p.Size - len(addresses.where(c, func(a *address) bool { return a.PoolID == p.ID }))
}

func (p *publicPool) view(c *call) reply {
	return reply{
		"poolId": p.ID, "totalAddressCount": p.Size, "totalAvailableAddressCount": p.free(c),
		"poolAddressRangeSet": items([]reply{{"addressCount": p.Size, "availableAddressCount": p.free(c)}}),
		"networkBorderGroup":  c.region.name, "tagSet": p.Tags.set(),
	}
}

// checkPublicPool refuses unless the pool has an address to give.
func checkPublicPool(c *call, id string) error {
	if id == amazonPool {
		return nil
	}
	p, err := publicPools.find(c, id)
	if err != nil {
		return err
	}
	return check(p.free(c) > 0, "InsufficientAddressCapacity", "The pool %s has no free address", id)
}
