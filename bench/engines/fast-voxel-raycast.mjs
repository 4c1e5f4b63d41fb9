export async function load() {
  const { default: trace } = await import("fast-voxel-raycast");

  return function createWorld({ terrain }) {
    const [width, height, depth] = terrain?.size ?? [0, 0, 0];
    const cells = terrain?.cells.slice();
    const get = (x, y, z) =>
      x < 0 || y < 0 || z < 0 || x >= width || y >= height || z >= depth
        ? 0
        : cells[x + width * (y + height * z)];

    return {
      step() {},
      castRays(rays, out) {
        const [origin, direction, point] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
        for (let i = 0, r = 0; i < out.length; i++, r += 7) {
          for (let k = 0; k < 3; k++) {
            origin[k] = rays[r + k];
            direction[k] = rays[r + 3 + k];
          }
          out[i] = trace(get, origin, direction, rays[r + 6], point)
            ? Math.sqrt(
                (point[0] - origin[0]) ** 2 + (point[1] - origin[1]) ** 2 + (point[2] - origin[2]) ** 2,
              )
            : -1;
        }
      },
      destroy() {},
    };
  };
}
