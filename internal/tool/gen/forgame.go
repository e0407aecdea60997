package gen

import "github.com/tickwire/tickwire/internal/tool/bindings"

// ForGame returns the options of each schema of the program in dir, an absolute path: those that
// [Find] finds within it or, as when the program is in cmd/game, within its module.
func ForGame(dir string) ([]Options, error) {
	found, err := Find(dir)
	if err != nil || len(found) > 0 {
		return found, err
	}
	root, err := moduleRoot(dir)
	if err != nil {
		return nil, err
	}
	return Find(root)
}

// Clients returns those that the schemas of [ForGame] name.
func Clients(dir string) (clients []bindings.Client, err error) {
	schemas, err := ForGame(dir)
	for _, options := range schemas {
		clients = append(clients, options.Clients...)
	}
	return clients, err
}
