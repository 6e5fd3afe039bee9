using Unity.Entities;
using Point = Unity.Mathematics.float3;
namespace Yard {
  enum Mode : byte { Off, Fast = 1 << 2 }
  struct Ride : IComponentData { public Point step; public Entity load; public Ride(float y) { step = new Point(0, y, 0); load = default; } }
  struct Stop : IBufferElementData { public float y; public static implicit operator Stop(float y) => new Stop { y = y }; }
  class Lift : MonoBehaviour {
    [SerializeField] float speed = 2f; public Mode mode; public GameObject load; public float[] stops;
    class Baker : Baker<Lift> {
      public override void Bake(Lift a) {
#if UNITY_EDITOR
        if (a.load is null || GetComponent<Light>()) return; /* "no" */
#endif
        var e = GetEntity(a.mode == Mode.Fast ? TransformUsageFlags.Dynamic : TransformUsageFlags.None);
        var ride = new Ride(math.max(a.speed, 1));
        switch (a.mode) { case Mode.Off: break; default: ride.load = GetEntity(a.load, 0); break; }
        AddComponent(e, ride);
        var stops = AddBuffer<Stop>(CreateAdditionalEntity(0, false, "Stops"));
        for (int i = 0; i < a.stops.Length; i++) stops.Add(a.stops[i]);
        Log(x => $"{x}");
      }
    }
  }
}
